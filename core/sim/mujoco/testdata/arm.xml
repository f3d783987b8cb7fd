<!-- Ball joints, limits of each kind, dry friction, servos and a wind, on a fixed base. -->
<mujoco>
  <option timestep="0.005" density="40" viscosity="0.3" wind="1 -2 0.5"/>
  <default><geom type="capsule" size="0.04" contype="0" conaffinity="0"/></default>
  <worldbody>
    <body pos="0.2 0.1 1" euler="10 20 30">
      <geom type="box" size="0.1 0.05 0.02"/>
      <body pos="0 0 -0.1">
        <joint type="ball" pos="0.02 0 0.03" range="0 25" stiffness="2" damping="0.1" armature="0.01"/>
        <geom fromto="0 0 0 0.3 0.1 0"/>
        <body pos="0.3 0.1 0" euler="0 30 0">
          <joint name="elbow" axis="0 1 1" pos="0 0.01 0" range="-20 30" ref="5" frictionloss="0.3" armature="0.02" actuatorfrcrange="-3 4"/>
          <geom type="box" size="0.1 0.03 0.05" pos="0.1 0 0"/>
          <body pos="0.2 0 0">
            <joint name="reach" type="slide" axis="1 0 0" range="-0.01 0.01" margin="0.015" frictionloss="2" springref="0.02" stiffness="50"/>
            <joint name="wrist" axis="1 0 0" damping="0.05" armature="0.01"/>
            <geom type="box" size="0.02 0.08 0.05" pos="0.05 0.02 0"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <tendon><fixed name="cord" range="-0.3 0.3"><joint joint="elbow" coef="0.5"/><joint joint="wrist" coef="-1"/></fixed></tendon>
  <actuator>
    <position joint="elbow" kp="8" kv="0.2" ctrlrange="-1 1" forcerange="-5 5"/>
    <velocity joint="reach" kv="6" ctrlrange="-1 1"/>
    <motor tendon="cord" gear="2" ctrlrange="-1 1"/>
  </actuator>
</mujoco>
