#!/usr/bin/env bash
# Races 500 checkpoints of one Acrobot run, with a budget of 100,000 episodes each. docs/picking.md gives the figures.
set -euo pipefail
cd "$(dirname "$0")/../.."
rollscope=${ROLLSCOPE:-bin/rollscope}

run=$(mktemp -d)
trap 'rm -rf "$run"' EXIT
# An update takes 2,048 frames, so every checkpoint has other weights.
"$rollscope" train ppo-acrobot --seed 0 --frames 1024000 --set meta.eval_frequency=2048 --set meta.rigorous_eval=16 \
  --set agent.net.lr_scheduler_spec.frame=1024000 --snapshot-mode all --out "$run/acrobot" >/dev/null
mapfile -t checkpoints < <(find "$run" -name 'itr_*.safetensors' | sort -V | tail -n 500)

echo "Racing ${#checkpoints[@]} checkpoints"
TIMEFORMAT='%R s elapsed, %U s of processor time'
time GOMAXPROCS=2 "$rollscope" eval "${checkpoints[@]}" --episodes 100000 --race --backend cpu | sed -n '/^Winner/,$p'
