#!/usr/bin/env bash
# Times evaluation and PPO on LunarLander beside Stable-Baselines3 and the bare environment. docs/performance.md gives the method.
# Name `evaluate`, `train` or `learn` to run only those.
set -euo pipefail
cd "$(dirname "$0")/../.."
make -s python-env
export PYTHONPATH=bench PYTHONDONTWRITEBYTECODE=1 PYTHONWARNINGS=ignore PYGAME_HIDE_SUPPORT_PROMPT=1 OMP_NUM_THREADS=1 MKL_NUM_THREADS=1
export ROLLSCOPE_PYTHON=$PWD/.cache/python/bin/python
"$ROLLSCOPE_PYTHON" bench/gymnasium/compare.py "${ROLLSCOPE:-bin/rollscope}" "$@"
