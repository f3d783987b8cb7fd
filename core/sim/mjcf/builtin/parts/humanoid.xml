<!-- The joints, motors and floor of Humanoid and HumanoidStandup.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco>
  <include file="parts/palette.xml"/>
  <option timestep=".003" integrator="RK4"/>
  <default>
    <geom type="capsule" size=".06" condim="1" margin=".001" material="trunk"/>
    <joint damping="1"/>
    <motor gear="100" ctrlrange="-.4 .4"/>
    <default class="waist"><joint pos="0 0 .065" armature=".02" damping="5" stiffness="10"/></default>
    <default class="hip">
      <joint armature=".01" damping="5" stiffness="10"/>
      <default class="hip x"><joint range="-25 5"/></default>
      <default class="hip z"><joint range="-60 35"/></default>
      <default class="hip y"><joint axis="0 1 0" range="-110 20" stiffness="20"/></default>
    </default>
    <default class="knee"><joint pos="0 0 .02" axis="0 -1 0" range="-160 -2" armature=".006"/></default>
    <default class="shoulder 1"><joint armature=".0068" stiffness="1"/></default>
    <default class="shoulder 2"><joint armature=".0051" stiffness="1"/></default>
    <default class="elbow"><joint range="-90 50" armature=".0028"/></default>
    <default class="right"><geom material="limb"/></default>
    <default class="left"><geom material="left"/></default>
    <default class="end"><geom type="sphere" material="tip"/></default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="20 20 .125" condim="3" friction="1 .1 .1" material="ground"/>
  </worldbody>
  <tendon>
    <fixed name="left_hipknee"><joint joint="left_hip_y" coef="-1"/><joint joint="left_knee" coef="1"/></fixed>
    <fixed name="right_hipknee"><joint joint="right_hip_y" coef="-1"/><joint joint="right_knee" coef="1"/></fixed>
  </tendon>
  <actuator>
    <motor joint="abdomen_y"/>
    <motor joint="abdomen_z"/>
    <motor joint="abdomen_x"/>
    <motor joint="right_hip_x"/>
    <motor joint="right_hip_z"/>
    <motor joint="right_hip_y" gear="300"/>
    <motor joint="right_knee" gear="200"/>
    <motor joint="left_hip_x"/>
    <motor joint="left_hip_z"/>
    <motor joint="left_hip_y" gear="300"/>
    <motor joint="left_knee" gear="200"/>
    <motor joint="right_shoulder1" gear="25"/>
    <motor joint="right_shoulder2" gear="25"/>
    <motor joint="right_elbow" gear="25"/>
    <motor joint="left_shoulder1" gear="25"/>
    <motor joint="left_shoulder2" gear="25"/>
    <motor joint="left_elbow" gear="25"/>
  </actuator>
</mujoco>
