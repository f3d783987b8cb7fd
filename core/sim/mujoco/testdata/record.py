"""Records MuJoCo's transitions and Gymnasium's steps, against which the dynamics and the tasks are tested.

Run it from the root of the checkout, with the versions that docs/reference/mujoco.md names.
"""

import json
import warnings
from pathlib import Path
from typing import Any

import gymnasium
import mujoco
import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).parent
SHARED = Path("../shared/data/mujoco")
# Each model of Gymnasium, with its task's frame skip.
GYMNASIUM = {
    "ant": 5,
    "half_cheetah": 5,
    "hopper": 4,
    "humanoid": 5,
    "humanoidstandup": 5,
    "inverted_double_pendulum": 5,
    "inverted_pendulum": 2,
    "pusher_v5": 5,
    "reacher": 2,
    "swimmer": 4,
    "walker2d": 4,
    "walker2d_v5": 4,
}


def transitions(path: Path, time_steps: int, sequences: int, steps: int) -> NDArray[np.float32]:
    """Random play, as [sequence][step][qpos, qvel, ctrl, time steps]. Each step starts from the float32 state that is stored."""
    spec = mujoco.MjSpec.from_file(str(path.resolve()))
    for mesh in spec.meshes:  # they are only drawn, and their files are absent
        mesh.name, mesh.file = mesh.name or Path(mesh.file).stem, ""
        mesh.uservert = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]
    model = spec.compile()
    if model.opt.iterations < 20:  # Playground stops the solver long before it converges
        model.opt.iterations, model.opt.ls_iterations = 100, 50
    data, random = mujoco.MjData(model), np.random.default_rng(0)
    low, high = np.where(model.actuator_ctrllimited[:, None], model.actuator_ctrlrange, [-1, 1]).T
    rows = np.empty((sequences, steps + 1, model.nq + model.nv + model.nu + 1), np.float32)
    for sequence in rows:
        mujoco.mj_resetData(model, data)
        if model.nkey:
            mujoco.mj_resetDataKeyframe(model, data, 0)
        data.qpos += random.uniform(-0.05, 0.05, model.nq)
        data.qvel += random.uniform(-0.5, 0.5, model.nv)
        if path.stem == "pusher_v5":  # the hand starts at the object, which random play would seldom reach
            data.qpos[:7] += [0.75, 0.35, 0, 0, 0, -0.3, 0]
            data.qpos[7:9] = random.uniform(-0.05, 0.05, 2) + [0.05, 0.2]
        for row in sequence:
            row[:] = [*data.qpos, *data.qvel, *random.uniform(1.1 * low, 1.1 * high), time_steps]
            data.qpos, data.qvel, data.ctrl = np.split(row[:-1], [model.nq, model.nq + model.nv])
            mujoco.mj_step(model, data, time_steps)
    return rows


def make(name: str, arguments: dict[str, Any]) -> Any:
    """Gymnasium has no ranges of friction, mass and motor strength, so the model is edited. Each range must be one number."""
    own = dict(arguments)
    friction, mass, motor = (own.pop(f"{scale}_scale_range", [1])[0] for scale in ("friction", "mass", "motor"))
    env: Any = gymnasium.make(name, **own).unwrapped
    env.model.geom_friction[:, 0] *= friction
    env.model.actuator_gainprm *= motor
    for field in (env.model.body_mass, env.model.body_subtreemass, env.model.body_inertia):
        field *= mass
    return env


def episodes(name: str, arguments: dict[str, Any]) -> NDArray[np.float32]:
    """Two steps from each of some states, as [case][qpos, qvel, observation, 2 × (action, observation, reward, terminated)]."""
    env = make(name, arguments)
    env.action_space.seed(0)
    cases = []
    for seed in range(32):
        env.reset(seed=seed)
        for _ in range(2 * seed):
            if env.step(env.action_space.sample())[2]:
                break
        qpos, qvel = env.data.qpos.astype(np.float32), env.data.qvel.astype(np.float32)
        mujoco.mj_resetData(env.model, env.data)
        env.set_state(qpos, qvel)
        case = [*qpos, *qvel, *env._get_obs()]
        for _ in range(2):
            action = env.action_space.sample()
            observation, reward, terminated, _, _ = env.step(action)
            case += [*action, *observation, reward, terminated]
        cases.append(case)
    return np.array(cases, np.float32)


def starts(name: str, arguments: dict[str, Any]) -> NDArray[np.float32]:
    """The mean and the standard deviation of qpos and qvel after a reset."""
    env = make(name, arguments)
    env.reset(seed=0)
    states = []
    for _ in range(4000):
        env.reset()
        states.append(env.state_vector())
    return np.array([np.mean(states, 0), np.std(states, 0)], np.float32)


def main() -> None:
    warnings.simplefilter("ignore", DeprecationWarning)
    recorded: dict[str, Any] = {}
    for name, skip in GYMNASIUM.items():
        recorded[f"gymnasium/{name}"] = transitions(SHARED / f"gymnasium/{name}.xml", skip, 10, 100)
    for name in ("cartpole", "cheetah", "humanoid", "point_mass"):
        recorded[f"dm_control/{name}"] = transitions(SHARED / f"dm_control/{name}.xml", 4, 2, 100)
    for path in sorted(SHARED.glob("playground/*/scene*.xml")):
        recorded[path.relative_to(SHARED).with_suffix("").as_posix()] = transitions(path, 4, 3, 100)
    for path in sorted(HERE.glob("*.xml")):
        recorded[f"own/{path.stem}"] = transitions(path, 4, 2, 100)
    np.savez_compressed(HERE / "transitions.npz", **recorded)

    tasks, recorded = HERE.parent / "tasks/testdata", {}
    for i, case in enumerate(json.loads((tasks / "cases.json").read_text())):
        recorded[f"steps{i}"] = episodes(case["id"], case.get("args", {}))
        recorded[f"starts{i}"] = starts(case["id"], case.get("args", {}))
    np.savez_compressed(tasks / "gymnasium.npz", **recorded)


if __name__ == "__main__":
    main()
