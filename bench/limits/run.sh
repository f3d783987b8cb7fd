#!/usr/bin/env bash
# Tries each limit of docs/reference/limits.md at its value and one past it, under a cap on memory and time. It needs Linux, 12 GB of
# memory and 9 GB of disk. Give words of the limits' names to try only those.
set -euo pipefail
cd "$(dirname "$0")/../.."
make -s python-env
ROLLSCOPE_PYTHON=$PWD/.cache/python/bin/python go run ./bench/limits "${ROLLSCOPE:-bin/rollscope}" "$@"
