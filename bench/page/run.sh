#!/usr/bin/env bash
# Times the Analyse page in Chromium, beside TensorBoard's. docs/performance.md gives the method.
# Name rows (start, answer, scale) to run only those. POINTS shortens the runs, for a quick check. It needs Linux.
set -euo pipefail
cd "$(dirname "$0")/../.."

# TensorBoard 2.20 imports pkg_resources, which later releases of setuptools lack.
peers=.cache/page-peers
if [ ! -x "$peers/bin/tensorboard" ]; then
  micromamba create -q -y -p "$PWD/$peers" -c conda-forge python=3.12 tensorboard=2.20 'setuptools<81'
fi
node bench/page/compare.mjs "${ROLLSCOPE:-bin/rollscope}" "$peers/bin/tensorboard" .cache/page-logs "$@"
