<!-- A ball on four legs, each with a hip and an ankle.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco model="Ant">
  <include file="parts/palette.xml"/>
  <option timestep=".01" integrator="RK4"/>
  <default>
    <geom type="capsule" size=".08" density="5" margin=".01" friction="1 .5 .5" conaffinity="0" material="limb"/>
    <joint range="-30 30" armature="1" damping="1"/>
    <motor gear="150" ctrlrange="-1 1"/>
    <default class="leg1"><geom fromto="0 0 0 .2 .2 0"/></default>
    <default class="leg2"><geom fromto="0 0 0 -.2 .2 0"/></default>
    <default class="leg3"><geom fromto="0 0 0 -.2 -.2 0"/></default>
    <default class="leg4"><geom fromto="0 0 0 .2 -.2 0"/></default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 40 40" conaffinity="1" material="ground"/>
    <body name="torso" pos="0 0 .75">
      <freejoint name="root"/>
      <geom type="sphere" size=".25" material="trunk"/>
      <body name="front_left_leg" childclass="leg1">
        <geom material="trunk"/>
        <body name="aux_1" pos=".2 .2 0">
          <joint name="hip_1"/>
          <geom/>
          <body pos=".2 .2 0">
            <joint name="ankle_1" axis="-1 1 0" range="30 70"/>
            <geom fromto="0 0 0 .4 .4 0" material="tip"/>
          </body>
        </body>
      </body>
      <body name="front_right_leg" childclass="leg2">
        <geom material="trunk"/>
        <body name="aux_2" pos="-.2 .2 0">
          <joint name="hip_2"/>
          <geom/>
          <body pos="-.2 .2 0">
            <joint name="ankle_2" axis="1 1 0" range="-70 -30"/>
            <geom fromto="0 0 0 -.4 .4 0" material="tip"/>
          </body>
        </body>
      </body>
      <body name="back_leg" childclass="leg3">
        <geom material="trunk"/>
        <body name="aux_3" pos="-.2 -.2 0">
          <joint name="hip_3"/>
          <geom/>
          <body pos="-.2 -.2 0">
            <joint name="ankle_3" axis="-1 1 0" range="-70 -30"/>
            <geom fromto="0 0 0 -.4 -.4 0" material="tip"/>
          </body>
        </body>
      </body>
      <body name="right_back_leg" childclass="leg4">
        <geom material="trunk"/>
        <body name="aux_4" pos=".2 -.2 0">
          <joint name="hip_4"/>
          <geom/>
          <body pos=".2 -.2 0">
            <joint name="ankle_4" axis="1 1 0" range="30 70"/>
            <geom fromto="0 0 0 .4 -.4 0" material="tip"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="hip_4"/>
    <motor joint="ankle_4"/>
    <motor joint="hip_1"/>
    <motor joint="ankle_1"/>
    <motor joint="hip_2"/>
    <motor joint="ankle_2"/>
    <motor joint="hip_3"/>
    <motor joint="ankle_3"/>
  </actuator>
</mujoco>
