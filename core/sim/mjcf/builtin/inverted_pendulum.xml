<!-- A pole on a cart.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco model="InvertedPendulum">
  <include file="parts/palette.xml"/>
  <option timestep=".02" integrator="RK4"/>
  <default>
    <geom type="capsule" contype="0"/>
    <joint damping="1"/>
  </default>
  <worldbody>
    <geom size=".02 1" euler="0 90 0" material="fixture"/>
    <body name="cart">
      <joint name="slider" type="slide" axis="1 0 0" range="-1 1"/>
      <geom size=".1 .1" euler="0 90 0" material="trunk"/>
      <body name="pole">
        <joint name="hinge" axis="0 1 0" range="-90 90"/>
        <geom size=".049" fromto="0 0 0 .001 0 .6" material="tip"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="slider" gear="100" ctrlrange="-3 3"/>
  </actuator>
</mujoco>
