<!-- Cylinders that fall across others. MuJoCo too is held to one contact for each pair. -->
<mujoco>
  <option><flag multiccd="disable"/></option><worldbody>
    <geom type="plane" size="5 5 1"/>
    <geom type="cylinder" size="0.1 1" pos="0.15 0 0.1" euler="90 0 0"/>
    <geom type="cylinder" size="0.1 1" pos="-0.15 0 0.15" euler="85 0 0"/>
    <body pos="0 0 0.4" euler="0 80 0"><freejoint/><geom type="cylinder" size="0.08 0.3"/></body>
    <body pos="0.03 0.05 0.75" euler="50 20 0"><freejoint/><geom type="cylinder" size="0.08 0.12"/></body>
  </worldbody>
</mujoco>
