"""Writes a million scalars with Weights & Biases or MLflow, offline, and times each tool's own reader on them."""

import json
import os
import random
import sys
import time
from pathlib import Path

os.environ.update(WANDB_MODE="offline", WANDB_SILENT="true", WANDB_ERROR_REPORTING="false", DO_NOT_TRACK="true")

import wandb
from mlflow import MlflowClient
from wandb.proto.wandb_internal_pb2 import Record
from wandb.sdk.internal.datastore import DataStore

RUNS, STEPS = 10, 10_000
METRICS = ["charts/episodic_return", *(f"losses/loss_{i}" for i in range(9))]


def write_wandb(folder: Path) -> None:
    for seed in range(RUNS):
        quiet = wandb.Settings(x_disable_stats=True, x_disable_meta=True, disable_git=True, console="off")
        with wandb.init(dir=folder, config={"algo": "ppo", "seed": seed}, settings=quiet) as run:
            for step in range(STEPS):
                run.log({name: random.gauss() for name in METRICS}, step=512 * (step + 1))


def read_wandb(folder: Path) -> int:
    scalars = 0
    for file in folder.glob("wandb/offline-*/*.wandb"):
        store, rows = DataStore(), []
        store.open_for_scan(str(file))
        while (data := store.scan_data()) is not None:
            record = Record.FromString(data)
            if record.HasField("history"):
                rows.append({i.key or "/".join(i.nested_key): json.loads(i.value_json) for i in record.history.item})
        scalars += sum(name in row for row in rows for name in METRICS)
    return scalars


def write_mlflow(folder: Path) -> None:
    """MLflow opens a file for each value, so it writes only the first line of each and the rest are added."""
    client = MlflowClient(folder.resolve().as_uri() + "/mlruns")
    for seed in range(RUNS):
        run = client.create_run("0").info.run_id
        client.log_param(run, "seed", seed)
        for name in METRICS:
            client.log_metric(run, name, random.gauss(), step=512)
            with (folder / "mlruns/0" / run / "metrics" / name).open("a") as out:
                out.writelines(f"{1770000000000 + i} {random.gauss()} {512 * (i + 1)}\n" for i in range(1, STEPS))


def read_mlflow(folder: Path) -> int:
    client = MlflowClient(folder.resolve().as_uri() + "/mlruns")
    runs = [run.name for run in (folder / "mlruns/0").iterdir() if run.is_dir()]
    return sum(len(client.get_metric_history(run, name)) for run in runs for name in METRICS)


if __name__ == "__main__":
    action, folder = sys.argv[1], Path(sys.argv[2])
    if action == "write":
        random.seed(0)
        {"wandb": write_wandb, "mlflow": write_mlflow}[folder.stem](folder)
    else:
        wall, cpu = time.perf_counter(), time.process_time()
        found = {"wandb": read_wandb, "mlflow": read_mlflow}[folder.stem](folder)
        print(json.dumps({"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu, "found": found}))
