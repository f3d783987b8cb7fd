#!/usr/bin/env bash
# Times MuJoCo's tasks and two robots beside MuJoCo, and compares scores with Gymnasium's. docs/performance.md gives the method.
# Name rows (speed, scores, start, memory, robots) or tasks (such as Hopper) to run only those. Trained policies are kept in .cache.
set -euo pipefail
cd "$(dirname "$0")/../.."
export PYTHONPATH=bench PYTHONDONTWRITEBYTECODE=1

peer=.cache/peers/gymnasium
if [ ! -x "$peer/bin/python" ]; then
  micromamba create -q -y -p "$PWD/$peer" -c conda-forge python=3.12 mujoco-python=3.12 gymnasium=1.2.3 imageio box2d-py \
    stable-baselines3=2.7.1 "pytorch=*=cpu*"
fi
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 "$peer/bin/python" bench/mujoco/compare.py "${ROLLSCOPE:-bin/rollscope}" "$@"
