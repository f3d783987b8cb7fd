<mujocoinclude>
  <joint name="swing" axis="0 1 0" range="-1 1"/>
  <include file="beside.xml"/>
  <include file="parts/child.xml"/>
</mujocoinclude>
