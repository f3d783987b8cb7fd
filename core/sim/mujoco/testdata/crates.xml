<!-- A box, a capsule and a ball, each dropped over the edge of a fixed box. -->
<mujoco>
  <option timestep="0.004"/>
  <worldbody>
    <geom type="plane" size="5 5 1"/>
    <geom type="box" size="0.4 1.5 0.1" pos="0 0 0.1" euler="0 3 0"/>
    <body pos="0.25 -1 0.45" euler="10 5 30"><freejoint/><geom type="box" size="0.3 0.15 0.1"/></body>
    <body pos="0.2 0 0.4" euler="0 80 20"><freejoint/><geom type="capsule" size="0.08 0.3"/></body>
    <body pos="0.38 1 0.4"><freejoint/><geom size="0.1"/></body>
  </worldbody>
</mujoco>
