#!/usr/bin/env bash
# Times `rollscope analyze` beside pandas, TensorBoard and NumPy. docs/performance.md gives the method.
# Name rows (csv, chromium, events, trackers, wide, follow, bootstrap, sweep, scale) to run only those.
set -euo pipefail
cd "$(dirname "$0")/../.."

peers=.cache/analysis-peers
if [ ! -x "$peers/bin/wandb" ]; then
  rm -rf "$peers"
  micromamba create -q -y -p "$PWD/$peers" -c conda-forge python=3.12 pandas numpy tensorboard wandb mlflow-skinny
fi
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 "$peers/bin/python" bench/analysis/compare.py "${ROLLSCOPE:-bin/rollscope}" .cache/analysis-logs "$@"
