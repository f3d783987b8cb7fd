<!-- An arm of seven joints with a fork, a puck, and a goal, without gravity.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco model="Pusher">
  <include file="parts/palette.xml"/>
  <compiler angle="radian"/>
  <option timestep=".01" gravity="0 0 0"/>
  <default>
    <geom type="capsule" density="300" friction=".8 .1 .1" condim="1" margin=".002" contype="0" conaffinity="0" material="limb"/>
    <joint armature=".04" damping=".1"/>
    <motor ctrlrange="-2 2"/>
    <default class="roll">
      <joint axis="1 0 0" range="-1.5 1.5"/>
      <geom size=".02" fromto="-.1 0 0 .1 0 0"/>
    </default>
    <default class="flex">
      <joint axis="0 1 0"/>
      <geom fromto="0 -.02 0 0 .02 0" material="trunk"/>
    </default>
    <default class="eye"><geom type="sphere" size=".05" material="ground"/></default>
    <default class="pupil"><geom type="sphere" size=".03" material="fixture"/></default>
    <default class="fork"><geom size=".02" contype="1" conaffinity="1" material="trunk"/></default>
    <default class="puck">
      <geom type="cylinder"/>
      <joint type="slide" range="-10.3213 10.3" damping=".5"/>
    </default>
  </default>
  <worldbody>
    <geom name="table" type="plane" size="1 1 .1" pos="0 .5 -.325" contype="1" conaffinity="1" material="ground"/>
    <body name="r_shoulder_pan_link" pos="0 -.6 0">
      <joint name="r_shoulder_pan_joint" range="-2.2854 1.714602" damping="1"/>
      <geom class="eye" pos="-.06 .05 .2"/>
      <geom class="eye" pos=".06 .05 .2"/>
      <geom class="pupil" pos="-.06 .09 .2"/>
      <geom class="pupil" pos=".06 .09 .2"/>
      <geom size=".1" fromto="0 0 -.4 0 0 .2" material="trunk"/>
      <body name="r_shoulder_lift_link" pos=".1 0 0">
        <joint name="r_shoulder_lift_joint" class="flex" range="-.5236 1.3963" damping="1"/>
        <geom class="flex" size=".1" fromto="0 -.1 0 0 .1 0"/>
        <body name="r_upper_arm_roll_link">
          <joint name="r_upper_arm_roll_joint" class="roll" range="-1.5 1.7"/>
          <geom class="roll"/>
          <body name="r_upper_arm_link">
            <geom size=".06" fromto="0 0 0 .4 0 0"/>
            <body name="r_elbow_flex_link" pos=".4 0 0">
              <joint name="r_elbow_flex_joint" class="flex" range="-2.3213 0"/>
              <geom class="flex" size=".06"/>
              <body name="r_forearm_roll_link">
                <joint name="r_forearm_roll_joint" class="roll"/>
                <geom class="roll"/>
                <body name="r_forearm_link">
                  <geom size=".05" fromto="0 0 0 .291 0 0"/>
                  <body name="r_wrist_flex_link" pos=".321 0 0">
                    <joint name="r_wrist_flex_joint" class="flex" range="-1.094 0"/>
                    <geom class="flex" size=".01"/>
                    <body name="r_wrist_roll_link">
                      <joint name="r_wrist_roll_joint" class="roll"/>
                      <geom class="fork" fromto="0 -.1 0 0 .1 0"/>
                      <geom class="fork" fromto="0 -.1 0 .1 -.1 0"/>
                      <geom class="fork" fromto="0 .1 0 .1 .1 0"/>
                      <body name="tips_arm">
                        <geom type="sphere" size=".01" pos=".1 -.1 0"/>
                        <geom type="sphere" size=".01" pos=".1 .1 0"/>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
    <body name="object" pos=".45 -.05 -.275" childclass="puck">
      <joint name="obj_slidey" axis="0 1 0"/>
      <joint name="obj_slidex" axis="1 0 0"/>
      <geom size=".05 .05" density=".01" contype="1" material="tip"/>
    </body>
    <body name="goal" pos=".45 -.05 -.323" childclass="puck">
      <joint name="goal_slidey" axis="0 1 0"/>
      <joint name="goal_slidex" axis="1 0 0"/>
      <geom size=".08 .001" density="1e-5" material="goal"/>
    </body>
  </worldbody>
  <actuator>
    <motor joint="r_shoulder_pan_joint"/>
    <motor joint="r_shoulder_lift_joint"/>
    <motor joint="r_upper_arm_roll_joint"/>
    <motor joint="r_elbow_flex_joint"/>
    <motor joint="r_forearm_roll_joint"/>
    <motor joint="r_wrist_flex_joint"/>
    <motor joint="r_wrist_roll_joint"/>
  </actuator>
</mujoco>
