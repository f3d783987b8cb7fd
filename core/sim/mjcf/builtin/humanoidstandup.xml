<!-- A person with 17 motors, lying on their back.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco model="HumanoidStandup">
  <include file="parts/humanoid.xml"/>
  <worldbody>
    <body name="torso" pos="0 0 .105">
      <freejoint name="root"/>
      <geom size=".07" fromto="0 -.07 0 0 .07 0"/>
      <geom class="end" size=".09" pos="-.15 0 0"/>
      <geom fromto=".11 -.06 0 .11 .06 0"/>
      <body name="lwaist" pos=".21 0 0" quat="1 0 -.002 0">
        <joint name="abdomen_z" class="waist" axis="0 0 1" range="-45 45" stiffness="20"/>
        <joint name="abdomen_y" class="waist" axis="0 1 0" range="-75 30"/>
        <geom fromto="0 -.06 0 0 .06 0"/>
        <body name="pelvis" pos=".165 0 0" quat="1 0 -.002 0">
          <joint name="abdomen_x" class="waist" axis="1 0 0" range="-35 35" pos="0 0 .1"/>
          <geom size=".09" fromto="-.02 -.07 0 -.02 .07 0"/>
          <body name="right_thigh" pos="0 -.1 0" childclass="right">
            <joint name="right_hip_x" class="hip x" axis="1 0 0"/>
            <joint name="right_hip_z" class="hip z" axis="0 0 1"/>
            <joint name="right_hip_y" class="hip y" armature=".008"/>
            <geom fromto="0 0 0 .34 .01 0"/>
            <body name="right_shin" pos=".403 .01 0">
              <joint name="right_knee" class="knee"/>
              <geom size=".049" fromto="0 0 0 .3 0 0"/>
              <body name="right_foot" pos=".35 0 -.1"><geom class="end" size=".075" pos="0 0 .1"/></body>
            </body>
          </body>
          <body name="left_thigh" pos="0 .1 0" childclass="left">
            <joint name="left_hip_x" class="hip x" axis="-1 0 0"/>
            <joint name="left_hip_z" class="hip z" axis="0 0 -1"/>
            <joint name="left_hip_y" class="hip y" range="-120 20"/>
            <geom fromto="0 0 0 .34 -.01 0"/>
            <body name="left_shin" pos=".403 -.01 0">
              <joint name="left_knee" class="knee" stiffness="1"/>
              <geom size=".049" fromto="0 0 0 .3 0 0"/>
              <body name="left_foot" pos=".35 0 -.1"><geom class="end" size=".075" pos="0 0 .1"/></body>
            </body>
          </body>
        </body>
      </body>
      <include file="parts/arms.xml"/>
    </body>
  </worldbody>
</mujoco>
