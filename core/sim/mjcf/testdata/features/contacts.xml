<!-- Welded, fixed and mocap bodies, and an explicit pair that the filters would bar. -->
<mujoco>
  <default><geom size=".1"/></default>
  <worldbody>
    <geom name="floor" type="plane" size="1 1 1" friction="0 0 0" solmix="0"/>
    <body name="post">
      <geom solref="-1000 -10"/>
      <body name="arm">
        <joint/>
        <geom name="arm" friction="0 0 0" solmix="0" solref=".1 .5"/>
        <body name="welded">
          <geom priority="-1" condim="6"/>
          <body name="hand"><joint axis="1 0 0"/><geom name="hand" contype="0" conaffinity="0"/><geom contype="-1" conaffinity="0"/></body>
        </body>
      </body>
    </body>
    <body name="mocap" mocap="true"><geom/><body><joint/><geom/></body></body>
    <body name="ball"><freejoint align="true"/><geom name="ball" margin=".01" gap=".5"/></body>
  </worldbody>
  <contact>
    <exclude body1="ball" body2="arm"/>
    <exclude body1="hand" body2="arm"/>
    <pair geom1="hand" geom2="arm" friction="0 .3"/>
    <pair geom1="ball" geom2="floor" condim="1"/>
  </contact>
</mujoco>
