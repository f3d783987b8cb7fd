<!-- One leg in a plane.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco model="Hopper">
  <include file="parts/palette.xml"/>
  <option integrator="RK4"/>
  <default>
    <geom type="capsule" friction=".9" condim="1" margin=".001" solimp=".8 .8 .01" material="limb"/>
    <motor gear="200" ctrlrange="-1 1"/>
    <default class="leg"><joint axis="0 -1 0" range="-150 0" armature="1" damping="1"/></default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="20 20 .125" friction="1" condim="3" material="ground"/>
    <body name="torso" pos="0 0 1.25">
      <include file="parts/upright.xml"/>
      <body name="thigh" pos="0 0 -.2" childclass="leg">
        <joint name="thigh_joint"/>
        <geom size=".05 .225" pos="0 0 -.225"/>
        <body name="leg" pos="0 0 -.7">
          <joint name="leg_joint" pos="0 0 .25"/>
          <geom size=".04 .25"/>
          <body name="foot" pos=".13 0 -.35">
            <joint name="foot_joint" pos="-.13 0 .1" range="-45 45"/>
            <geom size=".06" fromto="-.26 0 .1 .13 0 .1" friction="2" material="tip"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="thigh_joint"/>
    <motor joint="leg_joint"/>
    <motor joint="foot_joint"/>
  </actuator>
</mujoco>
