#!/usr/bin/env bash
# Races 500 checkpoints of one Acrobot run, with a budget of 100,000 episodes each. docs/performance.md gives the figures.
set -euo pipefail
cd "$(dirname "$0")/../.."
rollscope=${ROLLSCOPE:-bin/rollscope}

run=$(mktemp -d)
trap 'kill $(jobs -p); wait; rm -rf "$run"' EXIT
# An update takes 2,048 frames, so every checkpoint has other weights.
"$rollscope" train ppo-acrobot --seed 0 --frames 1024000 --set meta.eval_frequency=2048 --set meta.rigorous_eval=16 \
  --set agent.net.lr_scheduler_spec.frame=1024000 --snapshot-mode all --out "$run/acrobot" >/dev/null
mapfile -t checkpoints < <(find "$run" -name 'itr_*.safetensors' | sort -V | tail -n 500)

export GOMAXPROCS=2 XDG_CONFIG_HOME=$run
coproc server { exec "$rollscope" serve --no-open --addr 127.0.0.1:0 2>/dev/null; }
read -r _ _ _ address <&"${server[0]}"
race() { time "$rollscope" eval "${checkpoints[@]}" --episodes 100000 --race --backend cpu "$@" | sed -n '/^Winner/,$p'; }
TIMEFORMAT='%R s elapsed, %U s of processor time'
echo "Racing ${#checkpoints[@]} checkpoints here"
race
echo "And as a job on a server"
race --server "$address"
