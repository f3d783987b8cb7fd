<!-- implicitfast, with the damping of joints, a tendon and servos that saturate. -->
<mujoco>
  <option timestep="0.01" integrator="implicitfast"/>
  <default><geom type="capsule" size="0.04"/><joint axis="0 1 0" damping="0.2"/></default>
  <worldbody>
    <geom type="plane" size="5 5 1"/>
    <body pos="0 0 0.3">
      <freejoint/><geom fromto="0 0 0 0.3 0 0"/>
      <body pos="0.3 0 0"><joint name="hip"/><geom fromto="0 0 0 0.3 0 0"/><body pos="0.3 0 0"><joint name="knee" axis="0 1 1"/><geom fromto="0 0 0 0.3 0 0"/></body></body>
      <body euler="0 0 150"><joint name="tail"/><geom fromto="0 0 0 0.3 0 0"/></body>
    </body>
  </worldbody>
  <tendon>
    <fixed name="cord" stiffness="5" damping="0.3" springlength="-0.1 0.2"><joint joint="hip" coef="0.5"/><joint joint="knee" coef="-1"/></fixed>
  </tendon>
  <actuator>
    <position joint="hip" kp="20" kv="1" ctrlrange="-1 1" forcerange="-6 6"/>
    <velocity joint="tail" kv="0.5" ctrlrange="-3 3"/>
    <position tendon="cord" kp="4" kv="0.4" ctrlrange="-1 1"/>
  </actuator>
</mujoco>
