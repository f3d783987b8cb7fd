"""Times MuJoCo on Rollscope's humanoid at 4 substeps, with a sampled 512-256 swish policy in NumPy, on one thread."""

import json
import statistics
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from mujoco import rollout

ENVIRONMENTS, STEPS, SUBSTEPS = 256, 53, 4
CHARACTER = json.loads((Path(__file__).parents[2] / "core/sim/character/humanoid.json").read_text())
# DeepMimic's limits, without which so long a substep is unstable.
TORQUES = {"spine1": 200, "neck": 50, "shoulder": 100, "elbow": 60, "hip": 200, "knee": 150, "ankle": 90}


def add_shape(body: Any, shape: dict[str, Any], mask: int) -> None:
    kinds, common = mujoco.mjtGeom, {"contype": 1 | mask, "conaffinity": mask}
    if shape["kind"] == "capsule":
        body.add_geom(type=kinds.mjGEOM_CAPSULE, fromto=shape["a"] + shape["b"], size=[shape["radius"], 0, 0], **common)
    elif shape["kind"] == "sphere":
        body.add_geom(type=kinds.mjGEOM_SPHERE, pos=shape["centre"], size=[shape["radius"], 0, 0], **common)
    else:
        body.add_geom(type=kinds.mjGEOM_BOX, pos=shape["centre"], size=shape["half_size"], **common)


def build() -> Any:
    spec = mujoco.MjSpec()
    spec.option.timestep = CHARACTER["world"]["control_dt"] / SUBSTEPS
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], contype=0, conaffinity=1)
    bodies = {0: spec.worldbody.add_body(name="0", pos=[0, 0, 0.89])}
    bodies[0].add_freejoint()
    for joint in CHARACTER["joints"]:
        child = bodies[joint["parent"]].add_body(name=str(joint["child"]), pos=joint["parent_offset"])
        bodies[joint["child"]], torque = child, TORQUES[joint["name"].split("_")[-1]]
        for action, axis, limits in zip(joint["action_index"], joint["axes"], joint["limits_deg"]):
            damping = joint["kd"] + joint["damping"]
            child.add_joint(name=str(action), axis=axis, range=limits, armature=0.02, damping=damping)
            motor = spec.add_actuator(
                target=str(action), trntype=mujoco.mjtTrn.mjTRN_JOINT, forcerange=[-torque, torque]
            )
            motor.set_to_position(kp=joint["kp"])
    for index, described in enumerate(CHARACTER["bodies"]):
        mask = sum(2 << i for i, pair in enumerate(CHARACTER["collisions"]["body_pairs"]) if index in pair)
        for shape in described["shapes"]:
            add_shape(bodies[index], shape, mask)
        for name in ("POS", "XAXIS", "YAXIS", "LINVEL", "ANGVEL"):
            kind = getattr(mujoco.mjtSensor, f"mjSENS_FRAME{name}")
            spec.add_sensor(type=kind, objtype=mujoco.mjtObj.mjOBJ_XBODY, objname=str(index))
    spec.compiler.settotalmass = sum(body["mass"] for body in CHARACTER["bodies"])
    return spec.compile()


def play(model: Any, layers: list[Any], random: np.random.Generator) -> None:
    data, full = mujoco.MjData(model), mujoco.mjtState.mjSTATE_FULLPHYSICS
    mujoco.mj_forward(model, data)
    start = np.empty(mujoco.mj_stateSize(model, full))
    mujoco.mj_getState(model, data, start, full)
    state, seen = np.tile(start, (ENVIRONMENTS, 1)), np.tile(data.sensordata, (ENVIRONMENTS, 1))
    for _ in range(STEPS):
        x = seen.astype(np.float32)
        for weights in layers[:-1]:
            x = x @ weights
            x = x * (1 + np.tanh(x / 2)) / 2
        mean, scale = np.split(x @ layers[-1], 2, axis=1)
        action = np.tanh(mean + (np.logaddexp(0, scale) + 0.001) * random.standard_normal(mean.shape))
        control = np.repeat(CHARACTER["world"]["action_scale_rad"] * action[:, None], SUBSTEPS, axis=1)
        states, sensors = rollout.rollout(model, data, state, control)
        state, seen = states[:, -1], sensors[:, -1]
    assert np.isfinite(state).all()


def main() -> None:
    model, random = build(), np.random.default_rng(0)
    sizes = [model.nsensordata, 512, 256, 2 * model.nu]
    layers = [(random.uniform(-1, 1, (n, m)) * np.sqrt(3 / n)).astype(np.float32) for n, m in pairwise(sizes)]
    seconds = []
    for _ in range(3):
        cpu = time.process_time()
        play(model, layers, random)
        seconds.append(time.process_time() - cpu)
    speed = ENVIRONMENTS * STEPS / statistics.median(seconds)
    print(json.dumps({"name": f"MuJoCo {mujoco.__version__} at 4 substeps", "steps_per_cpu_second": speed}))


if __name__ == "__main__":
    main()
