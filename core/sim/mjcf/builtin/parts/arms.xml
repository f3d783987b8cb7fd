<!-- The arms of Humanoid and HumanoidStandup.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco>
  <body name="right_upper_arm" pos="0 -.17 .06" childclass="right">
    <joint name="right_shoulder1" class="shoulder 1" axis="2 1 1" range="-85 60"/>
    <joint name="right_shoulder2" class="shoulder 2" axis="0 -1 1" range="-85 60"/>
    <geom size=".04" fromto="0 0 0 .16 -.16 -.16"/>
    <body name="right_lower_arm" pos=".18 -.18 -.18">
      <joint name="right_elbow" class="elbow" axis="0 -1 1"/>
      <geom size=".031" fromto=".01 .01 .01 .17 .17 .17"/>
      <geom class="end" size=".04" pos=".18 .18 .18"/>
    </body>
  </body>
  <body name="left_upper_arm" pos="0 .17 .06" childclass="left">
    <joint name="left_shoulder1" class="shoulder 1" axis="2 -1 1" range="-60 85"/>
    <joint name="left_shoulder2" class="shoulder 2" axis="0 1 1" range="-60 85"/>
    <geom size=".04" fromto="0 0 0 .16 .16 -.16"/>
    <body name="left_lower_arm" pos=".18 .18 -.18">
      <joint name="left_elbow" class="elbow" axis="0 -1 -1"/>
      <geom size=".031" fromto=".01 -.01 .01 .17 -.17 .17"/>
      <geom class="end" size=".04" pos=".18 -.18 .18"/>
    </body>
  </body>
</mujoco>
