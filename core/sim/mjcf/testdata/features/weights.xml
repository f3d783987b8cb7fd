<!-- Bodies that only slide, which MuJoCo weighs by their mass alone, and their near misses. -->
<mujoco>
  <default><joint type="slide" armature="2"/><geom size=".1" contype="0"/></default>
  <worldbody>
    <body name="simple" euler="10 20 30"><joint axis="-1 0 0"/><joint/><geom/></body>
    <body name="barred" simple="false"><joint/><geom/></body>
    <body name="slanted"><joint axis="1 1 0"/><geom/></body>
    <body name="anchored"><joint pos="1 0 0"/><geom/></body>
    <body name="off centre"><joint/><geom pos="0 .1 0"/></body>
    <body name="turned"><joint/><geom euler="0 0 30"/></body>
    <body name="flipped"><joint/><geom quat="-1 0 0 0"/></body>
    <body name="two geoms"><joint/><geom/><geom type="box" size=".1 .2 .3"/></body>
    <body name="two geoms, sorted"><joint/><geom/><geom type="box" size=".3 .2 .1"/></body>
    <body name="two spheres"><joint/><geom/><geom/></body>
    <body name="spinning"><joint type="hinge"/><geom/></body>
    <body name="parent"><joint/><geom/><body name="empty" pos=".1 .2 .3" euler="0 40 0"/></body>
    <body name="massless"><joint/><body><body pos="1 0 0"><geom/></body></body></body>
    <body name="fixed">
      <body name="on fixed"><joint/><geom/></body>
      <body><body name="further down"><joint/><geom/></body></body>
    </body>
    <body name="mocap" mocap="true"><body name="on mocap"><joint/><geom/></body></body>
  </worldbody>
</mujoco>
