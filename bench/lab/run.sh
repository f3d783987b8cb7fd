#!/usr/bin/env bash
# Times PPO beside Stable-Baselines3, then trains every preset on five seeds. docs/performance.md gives the method.
# Name `speed`, or presets, to run only those.
set -euo pipefail
cd "$(dirname "$0")/../.."
export PYTHONPATH=bench PYTHONDONTWRITEBYTECODE=1

peer=.cache/peers/sb3
if [ ! -x "$peer/bin/python" ]; then
  micromamba create -q -y -p "$PWD/$peer" -c conda-forge python=3.12 gymnasium=1.2.3 stable-baselines3=2.7.1 "pytorch=2.10.0=cpu*"
fi
OMP_NUM_THREADS=1 MKL_NUM_THREADS=1 GOMAXPROCS=1 "$peer/bin/python" bench/lab/compare.py "${ROLLSCOPE:-bin/rollscope}" "$@"
