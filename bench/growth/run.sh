#!/usr/bin/env bash
# Shows how time and memory grow with ten times the work. docs/performance.md gives the figures.
set -euo pipefail
cd "$(dirname "$0")/../.."
PYTHONPATH=bench PYTHONDONTWRITEBYTECODE=1 GOMAXPROCS=2 python3 bench/growth/measure.py "${ROLLSCOPE:-bin/rollscope}"
