<!-- Walker2d as in v5, whose feet have the same grip.
     The figures are those of Gymnasium 1.2.3 (MIT; OpenAI and the Farama Foundation). -->
<mujoco model="Walker2d">
  <include file="parts/walker.xml"/>
  <default>
    <default class="right foot"><geom friction="1.9"/></default>
  </default>
</mujoco>
