<!-- Two legs in a plane. The file that includes this one gives the right foot its friction.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco>
  <include file="parts/palette.xml"/>
  <option integrator="RK4"/>
  <default>
    <geom type="capsule" friction=".9 .1 .1" conaffinity="0" material="limb"/>
    <motor gear="100" ctrlrange="-1 1"/>
    <default class="leg">
      <joint axis="0 -1 0" range="-150 0" armature=".01" damping=".1"/>
      <default class="left"><geom material="left"/></default>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 40 40" friction=".7" conaffinity="1" material="ground"/>
    <body name="torso" pos="0 0 1.25">
      <include file="parts/upright.xml"/>
      <body name="thigh" pos="0 0 -.2" childclass="leg">
        <joint name="thigh_joint"/>
        <geom size=".05 .225" pos="0 0 -.225"/>
        <body name="leg" pos="0 0 -.7">
          <joint name="leg_joint" pos="0 0 .25"/>
          <geom size=".04 .25"/>
          <body name="foot" pos=".2 0 -.35">
            <joint name="foot_joint" pos="-.2 0 .1" range="-45 45"/>
            <geom class="right foot" size=".06" fromto="-.2 0 .1 0 0 .1" material="tip"/>
          </body>
        </body>
      </body>
      <body name="thigh_left" pos="0 0 -.2" childclass="left">
        <joint name="thigh_left_joint"/>
        <geom size=".05 .225" pos="0 0 -.225"/>
        <body name="leg_left" pos="0 0 -.7">
          <joint name="leg_left_joint" pos="0 0 .25"/>
          <geom size=".04 .25"/>
          <body name="foot_left" pos=".2 0 -.35">
            <joint name="foot_left_joint" pos="-.2 0 .1" range="-45 45"/>
            <geom friction="1.9" size=".06" fromto="-.2 0 .1 0 0 .1"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="thigh_joint"/>
    <motor joint="leg_joint"/>
    <motor joint="foot_joint"/>
    <motor joint="thigh_left_joint"/>
    <motor joint="leg_left_joint"/>
    <motor joint="foot_left_joint"/>
  </actuator>
</mujoco>
