"""Environments for the tests. As a script it plays a linear policy in plain Gymnasium, which is their reference."""

import ctypes
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
from gymnasium import spaces


class Nested(gymnasium.Env):
    """Has a little of every space, ends both ways, and returns the same array each time."""

    observation_space = spaces.Dict(
        place=spaces.Box(-9, 9, (2, 2), np.float64),
        rest=spaces.Tuple([spaces.Discrete(3, start=5), spaces.MultiBinary(2)]),
    )
    action_space = spaces.Box(np.array([[-1], [0]]), np.array([[1], [np.inf]]), dtype=np.float64)

    def __init__(self, pull=0.5):
        self.pull, self.place = pull, np.zeros((2, 2))

    def observe(self):
        return {"rest": (5 + int(self.np_random.integers(3)), self.np_random.integers(2, size=2)), "place": self.place}

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.place[:] = self.np_random.normal(size=(2, 2))
        return self.observe(), {}

    def step(self, action):
        assert action in self.action_space
        self.place[:] = self.pull * self.place + np.tanh(action)
        terminated, truncated = self.np_random.random(2) < 0.05
        return self.observe(), np.array([self.place[0, 0] - action[1, 0]]), terminated, truncated, {}


class Guess(gymnasium.Env):
    """Pays for naming the sign of what it shows. In the episode with the seed `at` it goes wrong at the third step."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012 (as Gymnasium has it)
    observation_space = spaces.Box(-1, 1, (2,))
    action_space = spaces.Discrete(2, start=-1)

    def __init__(self, fault="", at=70, pids="", render_mode=None):
        self.fault, self.at, self.render_mode = fault, at, render_mode
        if pids and not Path(pids, str(os.getpid())).exists():
            helper = subprocess.Popen(["sleep", "100"])
            for pid in (os.getpid(), helper.pid):
                Path(pids, str(pid)).touch()
        self.pids = pids

    def show(self):
        source = {"unseeded": random, "global": np.random}.get(self.fault, self.np_random)
        self.sign = source.uniform(-1, 1)
        return np.array([self.sign, 1], np.float32)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        if self.fault == "global":
            np.random.seed(seed)
        self.doomed, self.steps = seed == self.at, 0
        return self.show(), {}

    def step(self, action):
        assert action in self.action_space
        self.steps += 1
        reward = float((action == 0) == (self.sign > 0))
        result = self.show(), reward, False, False, {}
        return self.go_wrong(result) if self.doomed and self.steps == 3 else result

    def go_wrong(self, result):
        if self.pids:
            Path(self.pids, "doomed").touch()
        match self.fault:
            case "raise":
                raise KeyError("the lid is off")
            case "sys_exit":
                sys.exit(3)
            case "exit":
                os._exit(3)
            case "segfault":
                ctypes.string_at(0)
            case "hang":
                ctypes.PyDLL(None).sleep(100)  # which holds the interpreter's lock
            case "print":
                print("hello from Python")
                os.write(1, b"hello from C\n")
            case "nan":
                return np.array([0, np.nan], np.float32), *result[1:]
            case "reward":
                return result[0], float("inf"), *result[2:]
            case "shape":
                return result[0][:1], *result[1:]
            case "old":
                return result[:4]
        return result

    def render(self):
        frame = np.zeros((4, 12, 3), np.uint8)
        frame[:, : self.steps] = (255, 128, 0)
        return frame


class Chords(Guess):
    action_space = spaces.MultiDiscrete([2, 2])


gymnasium.register("Nested-v0", Nested)
gymnasium.register("lab/Guess-v1", Guess, max_episode_steps=10)
gymnasium.register("Chords-v0", Chords)


def play(name, args, weights, seeds):
    env = gymnasium.make(name, **args)
    space = env.action_space
    for seed in seeds:
        observation, total, over = env.reset(seed=seed)[0], 0.0, False
        while not over:
            seen = spaces.flatten(env.observation_space, observation).astype(np.float32)
            outputs = np.reshape(weights, (-1, seen.size)) @ seen
            if isinstance(space, spaces.Discrete):
                action = space.start + outputs.argmax()
            else:
                action = np.clip(outputs[: space.low.size].reshape(space.shape), space.low, space.high)
            observation, reward, terminated, truncated, _ = env.step(action)
            total, over = total + np.sum(reward), terminated or truncated
        yield float(total)


if __name__ == "__main__":
    print(json.dumps(list(play(*json.loads(sys.argv[1])))))
