<mujoco model="not this name">
  <compiler angle="radian"/>
  <option timestep=".005" gravity="0 0 -3"/>
  <default><default class="thin"><geom size=".02"/></default></default>
</mujoco>
