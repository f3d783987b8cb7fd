#!/usr/bin/env bash
# Times the humanoid beside Brax and MuJoCo, and trains it on the clips in ../shared. docs/performance.md gives the method.
# Name rows (speed, chromium, memory, backflip, walk, cvae) to run only those. All of them take about a quarter of an hour.
set -euo pipefail
cd "$(dirname "$0")/../.."
export PYTHONPATH=bench PYTHONDONTWRITEBYTECODE=1

if [ ! -x .cache/peers/brax/bin/python ]; then
  micromamba create -q -y -p "$PWD/.cache/peers/brax" -c conda-forge python=3.10 brax=0.12.5 "jaxlib=*=cpu*"
fi
if [ ! -x .cache/peers/mujoco/bin/python ]; then
  micromamba create -q -y -p "$PWD/.cache/peers/mujoco" -c conda-forge python=3.12 mujoco-python numpy
fi
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
.cache/peers/mujoco/bin/python bench/mimic/compare.py "${ROLLSCOPE:-bin/rollscope}" "$@"
