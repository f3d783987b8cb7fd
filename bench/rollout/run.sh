#!/usr/bin/env bash
# Times `rollscope eval` beside JAX on CartPole. docs/performance.md gives the method.
set -euo pipefail
cd "$(dirname "$0")/../.."
export PYTHONPATH=bench PYTHONDONTWRITEBYTECODE=1

peer=.cache/peers/jax
if [ ! -x "$peer/bin/python" ]; then
  micromamba create -q -y -p "$PWD/$peer" -c conda-forge python=3.12 "jaxlib=0.10.2=cpu*" jax
fi
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
"$peer/bin/python" bench/rollout/compare.py "${ROLLSCOPE:-bin/rollscope}"
