<!-- The trunk of Hopper and Walker2d, which stays in a plane.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco>
  <joint name="rootx" type="slide" axis="1 0 0" pos="0 0 -1.25"/>
  <joint name="rootz" type="slide" axis="0 0 1" pos="0 0 -1.25" ref="1.25"/>
  <joint name="rooty" axis="0 1 0"/>
  <geom size=".05 .2" material="trunk"/>
</mujoco>
