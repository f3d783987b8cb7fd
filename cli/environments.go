package cli

import _ "github.com/rollscope/rollscope/core/sim/mujoco/tasks" // registers MuJoCo's tasks
