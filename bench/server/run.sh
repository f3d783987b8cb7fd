#!/usr/bin/env bash
# Times jobs through the websocket and the queue beside a local `eval`, then soaks a server. docs/performance.md gives the method.
# Name rows (small, long, workers, soak) to run only those.
set -euo pipefail
cd "$(dirname "$0")/../.."
go run ./bench/server "${ROLLSCOPE:-bin/rollscope}" "$@"
