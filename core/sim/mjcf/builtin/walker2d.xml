<!-- Walker2d as in v4, whose right foot has less grip than its left.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco model="Walker2d">
  <include file="parts/walker.xml"/>
  <default>
    <default class="right foot"><geom friction=".9"/></default>
  </default>
</mujoco>
