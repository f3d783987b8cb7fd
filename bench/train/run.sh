#!/usr/bin/env bash
# Trains MuJoCo's tasks beside Stable-Baselines3. docs/performance.md gives the method.
# Name parts (speed, cores, copies, chromium) or presets to run only those. SEEDS lists others than 0 to 4.
set -euo pipefail
cd "$(dirname "$0")/../.."
export PYTHONPATH=bench PYTHONDONTWRITEBYTECODE=1

peer=.cache/peers/sb3-mujoco
if [ ! -x "$peer/bin/python" ]; then
  micromamba create -q -y -p "$PWD/$peer" -c conda-forge python=3.12 gymnasium=1.2.3 mujoco-python=3.12 imageio \
    stable-baselines3=2.7.1 "pytorch=2.10.0=cpu*"
fi
OMP_NUM_THREADS=1 MKL_NUM_THREADS=1 GOMAXPROCS=1 "$peer/bin/python" bench/train/compare.py "${ROLLSCOPE:-bin/rollscope}" "$@"
