<?xml version="1.0" encoding="ISO-8859-1"?>
<!-- ---- Includes within includes, sections that come twice and out of order, and all that is passed over. ---- -->
<mujoco model="includes">
  <worldbody>
    <light pos="0 0 3"/>
    <body name="base" pos="0 0 1" childclass="thin">
      <include file="./parts/link.xml"/>
      <camera name="eye" mode="trackcom"/>
      <site name="mark" type="capsule" size=".01" fromto="0 0 0 .1 .2 -.3"/>
    </body>
  </worldbody>
  <include file="parts/settings.xml"/>
  <option gravity="0 0 -1.6" solver="CG" iterations="2"><flag energy="enable" warmstart="disable"/></option>
  <default><geom rgba="1 0 0 1" user="1 2"/></default>
  <worldbody><geom name="floor" type="plane" size="0 0 1"/></worldbody>
  <size njmax="500"/>
  <statistic extent="2"/>
  <visual><global azimuth="90"/></visual>
  <custom><numeric name="n" data="1"/><tuple name="t"><element objtype="body" objname="base"/></tuple></custom>
  <sensor><jointpos joint="swing"/><gyro site="mark"/></sensor>
</mujoco>
