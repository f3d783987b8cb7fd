"""Records where MuJoCo puts each body in random states, and how a shove changes their velocities.

Run it from the root of the checkout, with the versions that docs/reference/mujoco.md names.
"""

from pathlib import Path

import gymnasium
import mujoco
import numpy as np

HERE = Path(__file__).parent
ASSETS = Path(gymnasium.__file__).parent / "envs/mujoco/assets"
MODELS = {f"gymnasium/{name}": ASSETS / f"{name}.xml" for name in ["ant", "hopper", "humanoid", "pusher_v5"]} | {
    f"own/{name}": HERE / f"{name}.xml" for name in ["arm", "tumbling"]
}
STATES = 18  # more than a block
IMPULSE = np.array([0.3, -0.2, 0.1])


def rows(path: Path) -> list[np.ndarray]:
    """Each is qpos and qvel, xpos and xquat, and qvel after a shove of the last body."""
    model = mujoco.MjModel.from_xml_path(str(path))
    data, random, recorded = mujoco.MjData(model), np.random.default_rng(0), []
    for _ in range(STATES):
        data.qpos, data.qvel = model.qpos0 + random.normal(size=model.nq), random.normal(size=model.nv)
        mujoco.mj_normalizeQuat(model, data.qpos)
        mujoco.mj_forward(model, data)
        jacobian, change = np.zeros((3, model.nv)), np.zeros((1, model.nv))
        mujoco.mj_jacBodyCom(model, data, jacobian, None, model.nbody - 1)
        mujoco.mj_solveM(model, data, change, (IMPULSE @ jacobian)[None])
        parts = [data.qpos, data.qvel, data.xpos.ravel(), data.xquat.ravel(), data.qvel + change[0]]
        recorded.append(np.concatenate(parts))
    return recorded


np.savez_compressed(HERE / "poses.npz", **{name: np.array([rows(path)], np.float32) for name, path in MODELS.items()})
