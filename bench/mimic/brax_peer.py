"""Times Brax's Evaluator on its positional humanoid: 256 environments, 53 steps, a sampled 512-256 swish policy."""

import json
import statistics
import time
from typing import Any

import brax
import jax
from brax import envs
from brax.training import acting
from brax.training.agents.apg import networks

ENVIRONMENTS, STEPS = 256, 53


def main() -> None:
    began = time.perf_counter()
    env = envs.get_environment("humanoid", backend="positional")
    network = networks.make_apg_networks(
        env.observation_size, env.action_size, hidden_layer_sizes=(512, 256), activation=jax.nn.swish, layer_norm=False
    )
    weights: Any = (None, network.policy_network.init(jax.random.PRNGKey(0)))
    evaluator = acting.Evaluator(
        envs.training.wrap(env, episode_length=STEPS),
        networks.make_inference_fn(network),
        num_eval_envs=ENVIRONMENTS,
        episode_length=STEPS,
        action_repeat=1,
        key=jax.random.PRNGKey(1),
    )
    evaluator.run_evaluation(weights, {})
    first = time.perf_counter() - began
    seconds = []
    for _ in range(3):
        cpu = time.process_time()
        evaluator.run_evaluation(weights, {})
        seconds.append(time.process_time() - cpu)
    speed = ENVIRONMENTS * STEPS / statistics.median(seconds)
    print(json.dumps({"name": f"Brax {brax.__version__}", "steps_per_cpu_second": speed, "first_result": first}))


if __name__ == "__main__":
    main()
