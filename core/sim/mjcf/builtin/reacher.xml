<!-- An arm of two links on a table, and a target.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco model="Reacher">
  <include file="parts/palette.xml"/>
  <compiler angle="radian"/>
  <option timestep=".01" integrator="RK4"/>
  <default>
    <geom type="capsule" size=".02" contype="0" material="fixture"/>
    <motor gear="200" ctrlrange="-1 1"/>
    <default class="link">
      <geom size=".01" fromto="0 0 0 .1 0 0"/>
      <joint armature="1" damping="1"/>
    </default>
    <default class="target"><joint type="slide" range="-.27 .27"/></default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="1 1 10" material="ground"/>
    <frame pos="0 0 .01">
      <geom fromto="-.3 -.3 0 .3 -.3 0"/>
      <geom fromto=".3 -.3 0 .3 .3 0"/>
      <geom fromto="-.3 .3 0 .3 .3 0"/>
      <geom fromto="-.3 -.3 0 -.3 .3 0"/>
      <geom type="cylinder" size=".011" fromto="0 0 -.01 0 0 .01"/>
      <body name="body0" childclass="link">
        <joint name="joint0"/>
        <geom material="trunk"/>
        <body name="body1" pos=".1 0 0">
          <joint name="joint1" range="-3 3"/>
          <geom material="limb"/>
          <body name="fingertip" pos=".11 0 0"><geom class="main" type="sphere" size=".01" material="tip"/></body>
        </body>
      </body>
      <body name="target" pos=".1 -.1 0" childclass="target">
        <joint name="target_x" axis="1 0 0" ref=".1"/>
        <joint name="target_y" axis="0 1 0" ref="-.1"/>
        <geom type="sphere" size=".009" material="goal"/>
      </body>
    </frame>
  </worldbody>
  <actuator>
    <motor joint="joint0"/>
    <motor joint="joint1"/>
  </actuator>
</mujoco>
