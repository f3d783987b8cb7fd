#!/usr/bin/env bash
# Plays each of MuJoCo's tasks in Chromium, and then trains the cheetah there. docs/performance.md gives the method and the figures.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A step costs about the same under any policy. So each trains just enough to stay up, or is not stopped when it falls.
policy() {
  bin/rollscope train "ppo-${1,,}" --out "$work/$1" --frames "${@:2}" > /dev/null 2>&1
  cp "$work/$1"/model/*/params.safetensors "$work/$1.safetensors"
}
for task in HalfCheetah HumanoidStandup Pusher Reacher Swimmer; do policy $task 1; done
for task in Ant Hopper Humanoid Walker2d; do policy $task 1 --env-arg terminate_when_unhealthy=false; done
for task in InvertedPendulum InvertedDoublePendulum; do policy $task 500000; done

cd web
npx esbuild bench/robots.ts bench/cheetah.ts --bundle --platform=node --format=esm --packages=external --log-level=error \
  --outdir=.cache/bench --out-extension:.js=.mjs
node .cache/bench/robots.mjs "$work"/*.safetensors
node .cache/bench/cheetah.mjs
