#!/usr/bin/env bash
# Times the Python package beside Gymnasium's vector environments and pandas. docs/performance.md gives the method.
# Name any of `import`, `make_vec` and `load` to run only those.
set -euo pipefail
cd "$(dirname "$0")/../.."
export PYTHONPATH=python
unset PYTHONDONTWRITEBYTECODE # an installed package is compiled

peer=.cache/peers/python
if [ ! -x "$peer/bin/python" ]; then
  micromamba create -q -y -p "$PWD/$peer" -c conda-forge python=3.12 gymnasium=1.2.3 mujoco-python imageio pandas pyarrow psutil
fi
"$peer/bin/python" bench/python/compare.py "$@"
