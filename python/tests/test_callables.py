import itertools

import gymnasium as gym
import numpy as np
import pytest

import rollscope

pytestmark = pytest.mark.filterwarnings("ignore:.*has no time limit")


def balance(observation):
    return (observation[..., 2] + 0.5 * observation[..., 3] > 0).astype(int)


class Recall(gym.Env):
    """Shows a picture that is lit or dark, and two steps later pays for naming it. Luck, by the seed, pays far more."""

    observation_space = gym.spaces.Dict(picture=gym.spaces.Box(0, 255, (4, 4, 3), np.uint8))
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.lit, self.luck, self.steps = self.np_random.integers(2), self.np_random.normal(0, 100), 0
        return {"picture": np.full((4, 4, 3), 255 * self.lit, np.uint8)}, {}

    def step(self, action):
        self.steps += 1
        over = self.steps == 2
        return {"picture": np.zeros((4, 4, 3), np.uint8)}, over * (self.luck + (action == self.lit)), over, False, {}


class Remembers:
    def reset(self):
        self.seen = 0

    def __call__(self, observation):
        self.seen = self.seen | observation["picture"].any(axis=(-3, -2, -1))
        return self.seen.astype(int)


def forgets(observation):
    return observation["picture"].any(axis=(-3, -2, -1)).astype(int)


@pytest.mark.parametrize("batch", [None, 16])
def test_pairing_finds_the_policy_with_a_memory(batch):
    verdict = rollscope.pick({"forgets": forgets, "remembers": Remembers()}, env=Recall, episodes=100, batch=batch)
    assert (verdict.winner, verdict.indistinguishable) == ("remembers", [])
    lucks = [(env.reset(seed=episode), env.luck)[1] for env in [Recall()] for episode in range(100)]
    assert verdict.mean_return == pytest.approx(1 + np.mean(lucks), abs=1e-4)
    assert verdict.score != verdict.mean_return and verdict.standard_error == pytest.approx(10, rel=0.3)
    assert verdict.table().policy.tolist() == ["remembers", "forgets"]


def test_episodes_that_do_not_repeat_are_not_paired():
    seeds = itertools.count()

    class Unseeded(Recall):
        def reset(self, *, seed=None, options=None):
            return super().reset(seed=next(seeds))

    with pytest.warns(rollscope.RollscopeWarning, match="unpaired tests"):
        verdict = rollscope.pick({"a": forgets, "b": Remembers()}, env=Unseeded, episodes=100)
    assert len(verdict.indistinguishable) == 1


@pytest.mark.parametrize("env", ["Pendulum-v1", "python:Pendulum-v1"])
@pytest.mark.filterwarnings("ignore:.*cannot replay")
def test_a_callable_meets_the_episodes_that_a_file_does(env, tmp_path):
    """The first reward depends on the start, and by at most 0.004 on the action."""
    file = rollscope.train("ppo-pendulum", sessions=1, frames=4096, out=tmp_path).sessions[0]["last"]
    settings = {"env": env, "episodes": 5, "episode_length": 1, "seed": 7, "per_episode": True}
    returns = rollscope.evaluate(lambda _: [0.0], **settings).returns
    assert returns == pytest.approx(rollscope.evaluate(file, **settings).returns, abs=0.0041)
    assert len(set(returns)) == 5


def test_a_built_in_environment_gives_the_same_in_batches():
    settings = {"env": "Hopper-v5", "episodes": 21, "seed": 4, "per_episode": True}
    alone = rollscope.evaluate(lambda observation: np.tanh(observation[2:5] * 50), **settings)
    together = rollscope.evaluate(lambda observations: np.tanh(observations[:, 2:5] * 50), batch=8, **settings)
    assert alone.returns == together.returns and len(set(alone.returns)) == 21
    assert alone.metrics["eval/episode_reward_ctrl"] == together.metrics["eval/episode_reward_ctrl"] < 0


def test_a_batch_is_whole_though_only_its_episodes_are_simulated():
    seen = []

    def policy(observations):
        seen.append((len(observations), len(np.unique(observations, axis=0))))
        return np.zeros((len(observations), 1))

    rollscope.evaluate(policy, env="Pendulum-v1", episodes=11, episode_length=1, batch=8)
    assert seen == [(8, 8), (8, 3)]
    with pytest.raises(rollscope.RollscopeError, match="each of 8 observations"):
        rollscope.evaluate(lambda _: np.zeros((3, 1)), env="Pendulum-v1", episodes=3, batch=8)


def test_callables_in_a_list_are_asked_for_their_names():
    with pytest.raises(rollscope.UsageError, match="mapping of names"):
        rollscope.pick([balance, balance], env="CartPole-v1")


def test_a_race_drops_a_loser():
    verdict = rollscope.pick({"left": lambda o: 0 * balance(o), "balance": balance}, env="CartPole-v1", batch=500)
    assert [(result.policy, result.episodes < 1000) for result in verdict.results] == [
        ("balance", False),
        ("left", True),
    ]


@pytest.mark.parametrize("env", ["CartPole-v1", "python:CartPole-v1"])
def test_a_failure_names_its_policy_and_episode(env, children):
    with pytest.raises(rollscope.RollscopeError, match="broken, in episode 0") as caught:
        rollscope.pick({"fine": balance, "broken": lambda _: 1 / 0}, env=env, episodes=1, episode_length=5)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    with pytest.raises(rollscope.RollscopeError, match="0.5 is not an action"):
        rollscope.evaluate(lambda _: 0.5, env=env)
    assert not children()


def test_an_endless_episode_is_cut():
    def endless():
        return gym.make("Pendulum-v1").unwrapped

    assert rollscope.evaluate(lambda _: [0], env=endless, episodes=1, episode_length=7).results[0].mean_length == 7
