<!-- What robots use: meshes that are only drawn, materials, servos that inherit their ranges, and keyframes. -->
<mujoco>
  <compiler meshdir="assets" inertiafromgeom="auto"/>
  <option integrator="implicitfast"><flag equality="disable"/></option>
  <default>
    <material rgba="0 0 1 1"/>
    <mesh scale=".001 .001 .001"/>
    <position kp="40" dampratio="1" inheritrange=".9"/>
    <default class="visual"><geom type="mesh" contype="0" conaffinity="0" group="2" material="blue"/></default>
  </default>
  <asset>
    <material name="blue"/>
    <material name="red" rgba="1 0 0 .5"/>
    <mesh file="shell.stl"/>
    <mesh name="cap" file="../other/cap.obj" scale="1 -1 1"/>
  </asset>
  <worldbody>
    <body name="trunk" pos="0 0 1" xyaxes="-1 .2 0 0 -1 .5">
      <freejoint/>
      <inertial pos="0 0 .1" mass="3" fullinertia=".2 .3 .4 .01 0 -.02"/>
      <geom class="visual" mesh="shell"/>
      <body name="leg">
        <joint name="hip" range="-30 60" armature=".01" frictionloss=".2" actuatorfrcrange="-9 9" damping="1 0 0"/>
        <joint name="slide" type="slide" range="0 .2"/>
        <joint name="loose" axis="1 0 0" range="-20 20" limited="false"/>
        <geom class="visual" mesh="cap" mass="0" material="red"/>
        <geom type="box" size=".1 .2 .3" material="red" rgba="0 1 0 1"/>
        <body name="foot" pos="0 0 -.3"><joint type="ball" range="0 45" stiffness="2"/><geom size=".05"/></body>
      </body>
    </body>
  </worldbody>
  <tendon><fixed name="both" range="-1 2"><joint joint="hip" coef="2"/><joint joint="slide" coef="-3"/></fixed></tendon>
  <equality><joint joint1="hip" joint2="slide"/></equality>
  <actuator>
    <position joint="hip" gear="2"/>
    <position joint="slide" kv="3" forcerange="-5 5"/>
    <position tendon="both"/>
    <position joint="loose"/>
    <general joint="hip"/>
    <motor joint="hip" ctrlrange="-1 1"/>
    <velocity joint="slide" kv="2"/>
  </actuator>
  <keyframe>
    <key name="rest"/>
    <key name="full" time="1" qpos="0 0 .5 2 0 2 0 .1 .2 .3 0 0 0 0" qvel="1 2 3 4 5 6 7 8 9 10 11 12" ctrl="1 2 3 4 5 6 7"/>
    <key name="short" qpos="1 2 3 0 1 0 0 .4" ctrl="1"/>
  </keyframe>
</mujoco>
