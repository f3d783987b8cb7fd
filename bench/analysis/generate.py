"""Writes the synthetic logs that the benchmark reads. Each folder is made once and kept."""

import json
import shutil
import struct
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

COLUMNS = [
    "time/total_timesteps",
    "rollout/ep_rew_mean",
    "rollout/ep_len_mean",
    "time/fps",
    "train/approx_kl",
    "train/clip_fraction",
    "train/entropy_loss",
    "train/explained_variance",
    "train/loss",
    "train/value_loss",
]
TAGS = ["charts/episodic_return", "charts/episodic_length", "charts/SPS", "losses/value_loss", "losses/entropy"]
ALGORITHMS = ["ppo", "a2c", "sac", "td3"]
TASKS = ["Ant-v4", "HalfCheetah-v4", "Hopper-v4", "Humanoid-v4", "Walker2d-v4"]


def csv_logs(folder: Path, files: int, rows: int) -> None:
    """Stable-Baselines3 logs of about 165 bytes a row, with floats at full length as Python prints them."""
    rng = np.random.default_rng(0)
    for i in range(files):
        run = folder / ALGORITHMS[i // 25] / TASKS[i // 5 % 5] / f"seed{i % 5}"
        run.mkdir(parents=True)
        values = rng.normal(size=(rows, len(COLUMNS) - 2))
        values[:, 0] = 100 * values[:, 0] + np.linspace(0, 3000, rows)
        with (run / "progress.csv").open("w") as out:
            print(*COLUMNS, sep=",", file=out)
            for row, cells in enumerate(values.tolist()):
                print(2048 * (row + 1), *cells[:2], 1500 + row % 97, *cells[2:], sep=",", file=out)


def event_logs(folder: Path, runs: int, steps: int) -> None:
    """CleanRL runs, with one event for each scalar, framed by TensorBoard's own checksum."""
    from tensorboard.compat.proto.event_pb2 import Event
    from tensorboard.compat.tensorflow_stub.pywrap_tensorflow import masked_crc32c

    rng = np.random.default_rng(0)
    headers: dict[int, bytes] = {}
    for seed in range(runs):
        run = folder / f"Hopper-v4__ppo__{seed}__1700000000"
        run.mkdir(parents=True)
        with (run / "events.out.tfevents.1700000000.host").open("wb") as out:
            for step, values in enumerate(rng.normal(size=(steps, len(TAGS))).tolist()):
                for tag, value in zip(TAGS, values):
                    event = Event(wall_time=1.7e9 + step, step=512 * (step + 1))
                    event.summary.value.add(tag=tag, simple_value=value)
                    data = event.SerializeToString()
                    if len(data) not in headers:
                        length = struct.pack("<Q", len(data))
                        headers[len(data)] = length + struct.pack("<I", masked_crc32c(length))
                    out.write(headers[len(data)] + data + struct.pack("<I", masked_crc32c(data)))


def score_table(folder: Path) -> None:
    """Final scores of 5 runs on 26 tasks, spread like normalised Atari scores."""
    rng = np.random.default_rng(0)
    scores = rng.lognormal(-1, 1, size=26) * rng.lognormal(0, 0.4, size=(5, 26))
    rows = [f"ours,task{task},{run},{scores[run, task]}" for run in range(5) for task in range(26)]
    (folder / "scores.csv").write_text("\n".join(["algorithm,task,seed,score", *rows]) + "\n")


def wide_table(folder: Path, as_json: bool) -> None:
    """The same 2,000 rows of 2,000 metrics, as CSV or as JSON Lines."""
    names = ["step", "episode_return", *(f"layer_{i // 8}/stat_{i % 8}" for i in range(1998))]
    rows = [[step, *cells] for step, cells in enumerate(np.random.default_rng(0).normal(size=(2000, 1999)).tolist())]
    if as_json:
        (folder / "log.jsonl").write_text("".join(json.dumps(dict(zip(names, row))) + "\n" for row in rows))
    else:
        (folder / "log.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in [names, *rows]))


def sweep_logs(folder: Path) -> None:
    """A random search of 1,000 trials over six settings, with 5 seeds of 100 rows. The return peaks at a learning rate."""
    rng = np.random.default_rng(0)
    for trial in range(1000):
        settings: dict[str, Any] = {
            "lr": 10 ** rng.uniform(-5, -1),
            "gamma": rng.uniform(0.9, 1),
            "ent_coef": 10 ** rng.uniform(-6, -2),
            "clip_range": rng.uniform(0.1, 0.4),
            "n_steps": int(rng.choice([128, 512, 2048])),
            "activation": str(rng.choice(["relu", "tanh"])),
        }
        top = 3000 - 500 * (np.log10(settings["lr"]) + 3) ** 2 + 8000 * (settings["gamma"] - 0.95)
        for seed in range(5):
            run = folder / f"trial_{trial}" / f"seed{seed}"
            run.mkdir(parents=True)
            config = {"algo": "ppo", "env_id": "Hopper-v4", "seed": seed, **settings}
            (run / "config.json").write_text(json.dumps(config))
            returns = np.linspace(0, top + 200 * rng.normal(), 100) + 100 * rng.normal(size=100)
            rows = [f"{2048 * (row + 1)},{value}" for row, value in enumerate(returns.tolist())]
            (run / "progress.csv").write_text("\n".join([",".join(COLUMNS[:2]), *rows]) + "\n")


def tracker_logs(folder: Path) -> None:
    subprocess.run([sys.executable, Path(__file__).with_name("trackers.py"), "write", folder], check=True)


FOLDERS: dict[str, Callable[[Path], None]] = {
    "csv-100": lambda folder: csv_logs(folder, 100, 6000),
    "csv-10-short": lambda folder: csv_logs(folder, 100, 600),
    "csv-10-few": lambda folder: csv_logs(folder, 10, 6000),
    "events": lambda folder: event_logs(folder, 10, 20000),
    "wandb": tracker_logs,
    "mlflow": tracker_logs,
    "wide-csv": lambda folder: wide_table(folder, False),
    "wide-json": lambda folder: wide_table(folder, True),
    "scores": score_table,
    "sweep": sweep_logs,
}

if __name__ == "__main__":
    target = Path(sys.argv[1])
    partial = target.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    FOLDERS[target.name](partial)
    partial.rename(target)
