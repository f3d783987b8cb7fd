<!-- Two poles, one upon the other, on a cart.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco model="InvertedDoublePendulum">
  <include file="parts/palette.xml"/>
  <option timestep=".01" integrator="RK4" gravity="1e-5 0 -9.81"/>
  <default>
    <geom type="capsule" contype="0"/>
    <joint axis="0 1 0" damping=".05"/>
    <default class="pole"><geom size=".045" fromto="0 0 0 0 0 .6"/></default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 40 40" pos="0 0 -3" material="ground"/>
    <geom size=".02 1" euler="0 90 0" material="fixture"/>
    <body name="cart">
      <joint name="slider" type="slide" axis="1 0 0" range="-1 1" margin=".01"/>
      <geom size=".1 .1" euler="0 90 0" material="trunk"/>
      <body name="pole" childclass="pole">
        <joint name="hinge"/>
        <geom material="limb"/>
        <body name="pole2" pos="0 0 .6">
          <joint name="hinge2"/>
          <geom material="tip"/>
          <site name="tip" pos="0 0 .6"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="slider" gear="500" ctrlrange="-1 1"/>
  </actuator>
</mujoco>
