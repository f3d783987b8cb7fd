<!-- Ellipsoids that strike every other shape, and are partly held up against gravity. -->
<mujoco>
  <worldbody>
    <geom type="plane" size="5 5 1"/>
    <geom type="box" size="1 0.3 0.1" pos="0.3 -0.3 0.1" euler="-12 0 0"/>
    <geom type="cylinder" size="0.35 0.1" pos="0 0.35 0.1" euler="12 0 0"/>
    <geom type="capsule" size="0.08 0.4" pos="0.25 0 0.3" euler="90 0 0"/>
    <geom size="0.2" pos="-0.3 0 0.3"/>
    <body pos="0 0 0.45" gravcomp="0.3"><freejoint/><geom type="ellipsoid" size="0.1 0.2 0.06"/></body>
    <body pos="0.03 0 0.7" euler="0 30 0">
      <freejoint/>
      <geom type="ellipsoid" size="0.15 0.08 0.1"/>
      <body pos="0 0 0.2" gravcomp="1"><joint axis="1 0 0" damping="0.01"/><geom size="0.05" pos="0 0.1 0"/></body>
    </body>
  </worldbody>
</mujoco>
