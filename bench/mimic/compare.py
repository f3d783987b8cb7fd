"""Prints the humanoid's speed beside its peers', and what its presets learn."""

import statistics
import sys
import tempfile
from pathlib import Path

from process import Process, run

HERE = Path(__file__).parent
CLIPS = ("walk", "run", "backflip", "cartwheel", "spinkick")
ROLLSCOPE = sys.argv[1]
WIDE = ("--set", "agent.net.hid_layers=[512,256]")


def motions(*names: str) -> list[str]:
    return [f"--motion=../shared/data/mimic/deepmimic/humanoid3d_{name}.txt" for name in names]


def train(preset: str, folder: Path, *flags: object) -> tuple[str, Process]:
    process = run(ROLLSCOPE, "train", preset, "--out", folder, "--json", *flags)
    return process.output["sessions"][0]["best"], process


def speed(folder: Path) -> None:
    policy, _ = train("apg-mimic", folder, *motions("backflip"), *WIDE, "--frames", 1)
    brax = run("micromamba", "run", "-p", Path(".cache/peers/brax").resolve(), "python", HERE / "brax_peer.py").output
    mujoco = run("env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", sys.executable, HERE / "mujoco_peer.py").output

    def evaluate(episodes: int) -> Process:
        return run(ROLLSCOPE, "eval", policy, "--episodes", episodes, "--episode-length", 53, "--stochastic", "--json")

    # The peers' figures leave out their start. Ours includes it, over enough batches of 256 to make it small.
    ours = statistics.median(10 * 256 * 53 / evaluate(10 * 256).cpu for _ in range(3))
    print(f"Rollscope: {ours:,.0f} steps a CPU second")
    for peer in (brax, mujoco):
        print(f"  {ours / peer['steps_per_cpu_second']:.1f} times {peer['name']} ({peer['steps_per_cpu_second']:,.0f})")
    first = statistics.median(evaluate(256).wall for _ in range(5))
    print(f"first result: {first:.2f} s, against Brax's {brax['first_result']:.0f} s")


def chromium(_: Path) -> None:
    result = run("npm", "--prefix", "web", "run", "-s", "bench:mimic").output
    print(f"one character in Chromium: {result['times_real_time']:.0f} times real time")


def memory(folder: Path) -> None:
    batch = ("--set", "env.num_envs=300", "--set", "agent.algorithm.time_horizon=29", "--frames", 10 * 300 * 29)
    _, process = train("apg-mimic", folder, *motions("backflip"), *WIDE, *batch)
    print(f"training 300 environments for 29 steps: {process.peak_kilobytes / 1024:.0f} MiB at the peak")


def report(policy: str, clip: str, *flags: object) -> None:
    result = run(ROLLSCOPE, "eval", policy, *motions(clip), "--episodes", 1, "--json", *flags).output["results"][0]
    error, drift, fall = (result["metrics"][f"eval/episode_{name}"] for name in ("pose_error", "root_drift", "fall"))
    print(f"  {clip}, {result['steps']} steps: pose error {error:.3f} m, root drift {drift:.2f} m, fallen {fall:.0%}")


def learn(preset: str, folder: Path, *clips: str) -> str:
    policy, process = train(preset, folder, *motions(*clips))
    print(f"{preset}: {process.wall:.0f} s, or {process.cpu:.0f} CPU seconds")
    return policy


def backflip(folder: Path) -> None:
    policy = learn("apg-mimic", folder, "backflip")
    report(policy, "backflip")
    run(ROLLSCOPE, "eval", policy, "--episodes", 1, "--episode-length", 53, "--states", folder / "states.npy", "--json")
    last = memoryview((folder / "states.npy").read_bytes()[-4 * 182 :]).cast("f")
    up = 1 - 2 * (last[43] ** 2 + last[44] ** 2)
    print(f"  it ends with the pelvis {last[2]:.2f} m high, and the cosine of its tilt is {up:.2f}")


def walk(folder: Path) -> None:
    report(learn("apg-mimic", folder, "walk"), "walk", "--episode-length", 600)


def cvae(folder: Path) -> None:
    policy = learn("cvae-mimic", folder, *CLIPS)
    for clip in CLIPS:
        report(policy, clip)


def main() -> None:
    for row in (speed, chromium, memory, backflip, walk, cvae):
        if len(sys.argv) == 2 or row.__name__ in sys.argv[2:]:
            with tempfile.TemporaryDirectory() as folder:
                row(Path(folder))
            sys.stdout.flush()


if __name__ == "__main__":
    main()
