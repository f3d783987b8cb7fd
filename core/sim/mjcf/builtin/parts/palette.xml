<!-- The colours of all the built-in models. -->
<mujoco>
  <asset>
    <material name="ground" rgba=".86 .88 .9 1"/>
    <material name="fixture" rgba=".47 .52 .6 1"/>
    <material name="trunk" rgba=".16 .42 .68 1"/>
    <material name="limb" rgba=".3 .64 .8 1"/>
    <material name="left" rgba=".36 .72 .62 1"/>
    <material name="tip" rgba=".96 .68 .26 1"/>
    <material name="goal" rgba=".88 .34 .33 1"/>
  </asset>
</mujoco>
