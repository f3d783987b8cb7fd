#!/usr/bin/env bash
# Prints the registers and spills of every CUDA kernel, which needs Go and `make cuda-toolkit` but no GPU. Then, on a host
# with a GPU, times CartPole beside that host's own JAX, which needs only bin/rollscope and Python.
#
# ROLLSCOPE names the binary, and PYTHON an interpreter that has JAX. Arguments go to compare.py.
set -euo pipefail
cd "$(dirname "$0")/../.."

if command -v go >/dev/null && [ -d .cache/cuda ]; then
  CGO_ENABLED=0 go test -run '^$' -bench Kernels -benchtime 1x ./gpu-bridge/internal/cuda
else
  echo "Registers and spills need Go and 'make cuda-toolkit'."
fi
"${PYTHON:-python3}" bench/gpu/compare.py --rollscope "${ROLLSCOPE:-bin/rollscope}" "$@"
