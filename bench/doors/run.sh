#!/usr/bin/env bash
# Times the same evaluations through the command line, Python, the websocket and the page. docs/performance.md gives the figures.
# Give words of the rows' names to run only those.
set -euo pipefail
cd "$(dirname "$0")/../.."
make -s python-env
(cd web && npx esbuild bench/compare.ts --bundle --platform=node --format=esm --packages=external --log-level=error --outfile=.cache/bench/compare.mjs)
ROLLSCOPE=${ROLLSCOPE:-$PWD/bin/rollscope} PYTHONPATH=python:bench .cache/python/bin/python bench/doors/compare.py "$@"
