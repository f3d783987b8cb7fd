<!-- Separate trees that strike each other with friction, and a fixed obstacle. -->
<mujoco>
  <option timestep="0.004" integrator="RK4"/>
  <worldbody>
    <geom type="plane" size="5 5 1"/>
    <geom type="cylinder" size="0.15 0.1" pos="0.3 0 0.1" contype="2" conaffinity="0"/>
    <body pos="0 0 0.15" euler="90 0 0"><freejoint/><geom type="capsule" size="0.1 0.3"/></body>
    <body pos="-0.2 0 0.45" euler="0 80 0"><freejoint/><geom type="capsule" size="0.08 0.3"/></body>
    <body pos="0.2 0.1 0.8"><joint type="free" stiffness="8" damping="0.2" armature="0.01"/><geom size="0.15" conaffinity="3"/></body>
    <body pos="0.3 0 1.2"><joint type="slide" axis="0 0.1 1"/><joint type="slide" axis="1 0 0" stiffness="30"/><geom size="0.1" conaffinity="3"/></body>
  </worldbody>
</mujoco>
