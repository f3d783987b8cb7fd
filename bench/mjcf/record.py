"""Records what MuJoCo compiles models to, for the tests of core/sim/mjcf.

Run it from the repository's root, with MuJoCo 3.12:

    python bench/mjcf/record.py [--random N] [--out FILE]

It records the models of ../shared/data/mujoco, those of core/sim/mjcf/testdata/features, and seeded random ones with their text.
"""

import argparse
import gzip
import json
import random
from pathlib import Path
from typing import Any

import mujoco
from fields import fields_of
from generate import random_model

SHARED = Path("../shared/data/mujoco")
TESTDATA = Path("core/sim/mjcf/testdata")
SHARED_MODELS = ["gymnasium/*.xml", "dm_control/*.xml", "playground/*/scene*.xml"]


def load(path: Path) -> Any:
    """Compiles a model with a tetrahedron in the place of each mesh, since their files are absent."""
    spec = mujoco.MjSpec.from_file(str(path.resolve()))
    for mesh in spec.meshes:
        mesh.name = mesh.name or Path(mesh.file).stem
        mesh.file = ""
        mesh.uservert = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]
    return spec.compile()


def record_files(folder: Path, patterns: list[str]) -> dict[str, Any]:
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern) if path.name != "finger.xml")
    return {path.relative_to(folder).as_posix(): fields_of(load(path)) for path in paths}


def record_random(seed: int) -> dict[str, Any]:
    text = random_model(random.Random(seed))
    try:
        model = mujoco.MjModel.from_xml_string(text)
    except ValueError as error:
        return {"XML": text, "Error": str(error)}
    if not all(abs(model.dof_invweight0) < 1e10):
        return {"XML": text, "Error": "MuJoCo compiles it, but to a singular mass matrix"}
    return {"XML": text, "Fields": fields_of(model)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--random", type=int, default=40, help="how many random models")
    parser.add_argument("--out", type=Path, default=TESTDATA / "mjmodel.json.gz")
    args = parser.parse_args()
    record = {
        "Shared": record_files(SHARED, SHARED_MODELS),
        "Features": record_files(TESTDATA / "features", ["*.xml"]),
        "Random": [record_random(seed) for seed in range(args.random)],
    }
    args.out.write_bytes(gzip.compress(json.dumps(record, separators=(",", ":")).encode(), mtime=0))


if __name__ == "__main__":
    main()
