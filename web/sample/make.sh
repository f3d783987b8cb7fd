#!/usr/bin/env bash
# Trains the runs that the empty Analyse page offers, and packs their logs and specs as sample.zip.
# Run `make build` first. All but the times come out the same on every machine.
set -euo pipefail
cd "$(dirname "$0")"
rollscope=${ROLLSCOPE:-$PWD/../../bin/rollscope}
archive=$PWD/sample.zip
runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT

train() { # folder, preset, flags
  "$rollscope" train "$2" "${@:3}" --out "$runs/$1" --sessions 5 --frames 100000 --snapshot-mode none \
    --set meta.log_frequency=1000 --set meta.eval_frequency=2000 --set meta.rigorous_eval=16 >/dev/null
}

rates=(--search --set 'search={"agent.net.optim_spec.lr__grid_search": [0.0001, 0.001]}')
for task in CartPole-v1 Acrobot-v1; do
  preset=$(echo "${task%-v1}" | tr '[:upper:]' '[:lower:]')
  train "$task/ppo" "ppo-$preset" "${rates[@]}"
  train "$task/dqn" "dqn-$preset"
  train "$task/a2c" a2c-cartpole --set "env.name=$task" --set agent.net.lr_scheduler_spec.frame=100000
done

# A2C has no preset for Acrobot, so its files there are named for the one it borrowed.
for file in "$runs"/Acrobot-v1/a2c/{,info/}a2c_cartpole*; do mv "$file" "${file/a2c_cartpole/a2c_acrobot}"; done
cd "$runs"
find . -type f ! -name '*_spec.json' ! -name '*_session_df_*.csv' ! -name rollscope_run.json -delete
find . -type d -empty -delete
python3 -m zipfile -c "$archive" ./*
