<!-- A runner in a plane, with a back leg and a front leg of three springy joints each.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco model="HalfCheetah">
  <include file="parts/palette.xml"/>
  <compiler angle="radian" settotalmass="14"/>
  <option timestep=".01"/>
  <default>
    <geom type="capsule" friction=".4 .1 .1" solimp="0 .8 .01" conaffinity="0" material="trunk"/>
    <joint axis="0 1 0"/>
    <motor ctrlrange="-1 1"/>
    <default class="leg">
      <geom material="limb"/>
      <joint armature=".1" solimplimit="0 .8 .03"/>
      <default class="stiffest"><joint stiffness="240" damping="6"/></default>
      <default class="stiff"><joint stiffness="180" damping="4.5"/></default>
      <default class="soft"><joint stiffness="120" damping="3"/></default>
      <default class="softest"><joint stiffness="60" damping="1.5"/></default>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 40 40" conaffinity="1" material="ground"/>
    <body name="torso" pos="0 0 .7">
      <joint name="rootx" type="slide" axis="1 0 0"/>
      <joint name="rootz" type="slide" axis="0 0 1"/>
      <joint name="rooty"/>
      <geom size=".046" fromto="-.5 0 0 .5 0 0"/>
      <geom size=".046 .15" pos=".6 0 .1" euler="0 .87 0"/>
      <body name="bthigh" pos="-.5 0 0" childclass="leg">
        <joint name="bthigh" class="stiffest" range="-.52 1.05"/>
        <geom size=".046 .145" pos=".1 0 -.13" euler="0 -3.8 0"/>
        <body name="bshin" pos=".16 0 -.25">
          <joint name="bshin" class="stiff" range="-.785 .785"/>
          <geom size=".046 .15" pos="-.14 0 -.07" euler="0 -2.03 0"/>
          <body name="bfoot" pos="-.28 0 -.14">
            <joint name="bfoot" class="soft" range="-.4 .785"/>
            <geom size=".046 .094" pos=".03 0 -.097" euler="0 -.27 0" material="tip"/>
          </body>
        </body>
      </body>
      <body name="fthigh" pos=".5 0 0" childclass="leg">
        <joint name="fthigh" class="stiff" range="-1 .7"/>
        <geom size=".046 .133" pos="-.07 0 -.12" euler="0 .52 0"/>
        <body name="fshin" pos="-.14 0 -.24">
          <joint name="fshin" class="soft" range="-1.2 .87"/>
          <geom size=".046 .106" pos=".065 0 -.09" euler="0 -.6 0"/>
          <body name="ffoot" pos=".13 0 -.18">
            <joint name="ffoot" class="softest" range="-.5 .5"/>
            <geom size=".046 .07" pos=".045 0 -.07" euler="0 -.6 0" material="tip"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="bthigh" gear="120"/>
    <motor joint="bshin" gear="90"/>
    <motor joint="bfoot" gear="60"/>
    <motor joint="fthigh" gear="120"/>
    <motor joint="fshin" gear="60"/>
    <motor joint="ffoot" gear="30"/>
  </actuator>
</mujoco>
