<!-- Every shape on a slope, with each kind of friction, margins, a gap and direct stiffness. -->
<mujoco>
  <option timestep="0.004" impratio="2"/>
  <default><geom contype="0" conaffinity="1" margin="0.002"/></default>
  <worldbody>
    <geom type="plane" size="5 5 1" euler="5 8 0" contype="1" friction="0.4 0.02 0.01" condim="1"/>
    <body pos="0 0 0.3" euler="20 30 40"><freejoint/><geom type="box" size="0.1 0.15 0.2" friction="0.7"/></body>
    <body pos="1 0 0.2" euler="50 10 0"><freejoint/><geom type="cylinder" size="0.1 0.15" condim="4" friction="0.6 0.03"/></body>
    <body pos="0 1 0.4" euler="0 40 10"><freejoint/><geom type="ellipsoid" size="0.1 0.2 0.15" condim="6" friction="0.5 0.02 0.02"/></body>
    <body pos="1 1 0.2"><freejoint/><geom size="0.1" margin="0.02" gap="0.01" priority="1" friction="0.5" solref="-3000 -80" solimp="0.6 0.9 0.02 0.3 2.5"/></body>
  </worldbody>
</mujoco>
