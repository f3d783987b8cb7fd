<!-- Three links in a thick fluid.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco model="Swimmer">
  <include file="parts/palette.xml"/>
  <option timestep=".01" integrator="RK4" density="4000" viscosity=".1"/>
  <default>
    <geom contype="0"/>
    <joint armature=".1"/>
    <motor gear="150" ctrlrange="-1 1"/>
    <default class="tail">
      <geom type="capsule" size=".1" fromto="0 0 0 -1 0 0"/>
      <joint range="-100 100"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 40 .1" pos="0 0 -.1" material="ground"/>
    <body name="torso">
      <joint name="slider1" type="slide" axis="1 0 0"/>
      <joint name="slider2" type="slide" axis="0 1 0"/>
      <joint name="free_body_rot"/>
      <geom type="capsule" size=".1" fromto="1.5 0 0 .5 0 0" material="tip"/>
      <body name="mid" pos=".5 0 0" childclass="tail">
        <joint name="motor1_rot"/>
        <geom material="trunk"/>
        <body name="back" pos="-1 0 0">
          <joint name="motor2_rot"/>
          <geom material="limb"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="motor1_rot"/>
    <motor joint="motor2_rot"/>
  </actuator>
</mujoco>
