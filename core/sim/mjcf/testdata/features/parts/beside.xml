<mujoco><geom type="capsule" fromto="0 0 0 0 0 .3"/></mujoco>
