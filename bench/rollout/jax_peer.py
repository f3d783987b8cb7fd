"""Evaluates a Rollscope CartPole policy in JAX (jit, vmap, scan) and prints one JSON object of timings.

Finished environments reset and keep running, and each one's first return is summed under a mask.
"""

import argparse
import json
import math
import statistics
import time
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

STEPS = 500

Layers = list[tuple[Any, Any]]


def read_layers(path: Path) -> Layers:
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:start])

    def tensor(name: str) -> Any:
        first, end = header[name]["data_offsets"]
        return np.frombuffer(data[start + first : start + end], "<f4").reshape(header[name]["shape"])

    count = sum(name.endswith(".weight") for name in header)
    return [
        (jnp.asarray(tensor(f"layers.{i}.weight").T), jnp.asarray(tensor(f"layers.{i}.bias"))) for i in range(count)
    ]


def act(layers: Layers, x: Any) -> Any:
    for weight, bias in layers[:-1]:
        x = jnp.tanh(x @ weight + bias)
    weight, bias = layers[-1]
    return jnp.argmax(x @ weight + bias)


def step(state: Any, action: Any) -> tuple[Any, Any]:
    _, speed, theta, spin = state
    sin, cos = jnp.sin(theta), jnp.cos(theta)
    thrust = (20.0 * action - 10.0 + 0.05 * spin**2 * sin) / 1.1
    angular = (9.8 * sin - thrust * cos) / (0.5 * (4 / 3 - 0.1 * cos**2 / 1.1))
    linear = thrust - 0.05 * angular * cos / 1.1
    state = state + 0.02 * jnp.stack([speed, linear, spin, angular])
    return state, (jnp.abs(state[0]) > 2.4) | (jnp.abs(state[2]) > math.radians(12))


def episode(layers: Layers, key: Any) -> Any:
    # Resetting to the first state, as Brax does, spares JAX a random draw at every step.
    start = jax.random.uniform(key, (4,), minval=-0.05, maxval=0.05)

    def advance(carry: tuple[Any, Any, Any], _: None) -> tuple[tuple[Any, Any, Any], None]:
        state, active, total = carry
        state, done = step(state, act(layers, state))
        return (jnp.where(done, start, state), active * (1.0 - done), total + active), None

    (_, _, total), _ = jax.lax.scan(advance, (start, jnp.float32(1), jnp.float32(0)), length=STEPS)
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy", type=Path)
    parser.add_argument("--episodes", type=int, default=4096)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--precision", default="highest", help="of matrix products: highest or default")
    args = parser.parse_args()

    jax.config.update("jax_default_matmul_precision", args.precision)
    layers = read_layers(args.policy)
    evaluate = jax.jit(lambda w, key: jax.vmap(episode, (None, 0))(w, jax.random.split(key, args.episodes)).mean())
    score = float(evaluate(layers, jax.random.key(0)))
    walls, cpus = [], []
    for repeat in range(args.repeats):
        key = jax.random.key(repeat + 1)
        wall, cpu = time.perf_counter(), time.process_time()
        evaluate(layers, key).block_until_ready()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    steps = args.episodes * STEPS
    result = {
        "version": jax.__version__,
        "device": jax.devices()[0].device_kind,
        "score": score,
        "steps_per_second": steps / statistics.median(walls),
        "steps_per_cpu_second": steps / statistics.median(cpus),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
