<mujoco><body name="child" pos="0 0 .3"><joint/><geom type="cylinder" fromto="0 0 .3 0 0 0"/></body></mujoco>
