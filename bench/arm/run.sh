#!/usr/bin/env bash
# Counts the arm64 instructions of NEON's code and of wazero's, under qemu. docs/performance.md gives the figures.
set -euo pipefail
cd "$(dirname "$0")/../.."
GOARCH=arm64 CGO_ENABLED=0 go build -trimpath -o .cache/rollscope-arm64 ./cmd/rollscope
PYTHONPATH=bench PYTHONDONTWRITEBYTECODE=1 python3 bench/arm/count.py "${ROLLSCOPE:-bin/rollscope}" .cache/rollscope-arm64
