#!/usr/bin/env bash
# Opens each lesson on a slow laptop and a slow link, as a student would. docs/performance.md gives the method and the figures.
# Name lessons to run only those: bench/lessons/run.sh bandits dqn
set -euo pipefail
cd "$(dirname "$0")/../../web"

npx esbuild bench/lessons.ts --bundle --platform=node --format=esm --packages=external --log-level=error \
  --outfile=.cache/bench-lessons.mjs
node .cache/bench-lessons.mjs "$@"
