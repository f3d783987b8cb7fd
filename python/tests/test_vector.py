import gc
import os
import signal
import threading

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

import rollscope


class StartsLike(gym.Wrapper):
    """Gymnasium's CartPole, starting each episode from the next of some states."""

    def __init__(self, starts):
        super().__init__(gym.make("CartPole-v1", max_episode_steps=15))
        self.starts = iter(starts)

    def reset(self, **keywords):
        self.env.reset()
        self.unwrapped.state = start = next(self.starts)
        return start, {}


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        theirs, ours = [theirs[key] for key in theirs], [ours[key] for key in theirs]
    if theirs is None:
        assert ours is None
    elif isinstance(theirs, tuple | list) or theirs.dtype == object:
        for one, other in zip(ours, theirs, strict=True):
            assert_same(one, other)
    else:
        assert ours.dtype == theirs.dtype
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_each_autoreset_mode_is_gymnasiums(mode):
    ours = rollscope.make_vec("CartPole-v1", 19, autoreset_mode=mode, max_episode_steps=15)
    starts = np.array([ours.reset(seed=3)[0]] + [ours.reset()[0] for _ in range(12)])
    makers = [lambda i=i: StartsLike(starts[:, i]) for i in range(19)]
    theirs = gym.vector.SyncVectorEnv(makers, autoreset_mode=mode)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert_same(ours.reset(seed=3), theirs.reset())
    ours.action_space.seed(0)
    endings = set()
    for _ in range(70):
        actions = ours.action_space.sample()
        step = ours.step(actions)
        assert_same(step, theirs.step(actions))
        endings |= set(zip(step[2], step[3], strict=True))
        if mode == AutoresetMode.DISABLED and (ended := step[2] | step[3]).any():
            with pytest.raises(ValueError, match="has ended"):
                ours.step(actions)
            assert_same(ours.reset(options={"reset_mask": ended}), theirs.reset(options={"reset_mask": ended}))
    assert len(endings) == 4


def test_a_copy_follows_its_own_seed_whatever_the_others_do():
    many, one = rollscope.make_vec("Hopper-v5", 40), rollscope.make_vec("Hopper-v5", 1, threads=1)
    unseeded = many.reset()[0]
    assert len(np.unique(unseeded, axis=0)) == 40
    assert np.array_equal(many.reset(seed=5)[0][33], one.reset(seed=[38])[0][0])
    episodes = 0
    for actions in np.random.default_rng(0).uniform(-1, 1, (100, 40, 3)):
        together, alone = many.step(actions), one.step(actions[33:34])
        assert all(np.array_equal(a[33], b[0]) for a, b in zip(together[:4], alone[:4], strict=True))
        episodes += alone[2][0]
    assert episodes > 1
    assert not np.array_equal(one.reset(seed=2**32 + 38)[0], one.reset(seed=38)[0])


def test_the_infos_hold_the_terms_of_the_reward():
    envs = rollscope.make_vec("Hopper-v5", 20, autoreset_mode="SameStep", ctrl_cost_weight=0.5)
    envs.reset(seed=0)
    for actions in np.random.default_rng(0).uniform(-2, 2, (30, 20, 3)):
        _, rewards, terminated, _, infos = envs.step(actions)
        assert np.array_equal(infos["_reward_ctrl"], ~terminated)
        final = infos.get("final_info", {})
        ctrl, *others = (infos[k] + final.get(k, 0) for k in ("reward_ctrl", "reward_forward", "reward_survive"))
        np.testing.assert_allclose(ctrl, -0.5 * np.square(actions.clip(-1, 1)).sum(axis=1), rtol=1e-5)
        np.testing.assert_allclose(ctrl + sum(others), rewards, atol=1e-5)


def test_gymnasiums_wrappers_take_it():
    envs = wrappers.RecordEpisodeStatistics(rollscope.make_vec("Hopper-v5", 8, max_episode_steps=5))
    envs = wrappers.NormalizeReward(wrappers.NormalizeObservation(wrappers.ClipAction(envs)))
    envs = wrappers.DictInfoToList(envs)
    envs.reset(seed=0)
    for _ in range(11):
        observations, _, _, truncated, infos = envs.step(np.zeros((8, 3), np.float32))
    assert truncated.all() and np.abs(observations).max() < 10
    assert [info["episode"]["l"] for info in infos] == [5] * 8
    assert infos[0]["episode"]["r"] == pytest.approx(5, abs=0.5)


def test_wrong_calls_say_why_and_leave_it_usable():
    with pytest.raises(ValueError, match="Nothing-v0.*HalfCheetah-v5"):
        rollscope.make_vec("Nothing-v0")
    with pytest.raises(ValueError, match="ctrl_cost"):
        rollscope.make_vec("Hopper-v5", ctrl_cost=1)
    with pytest.raises(ValueError, match="between 1 and"):
        rollscope.make_vec("Hopper-v5", 0)
    with pytest.raises(ValueError, match="do not render"):
        rollscope.make_vec("Hopper-v5", render_mode="human")
    envs = rollscope.make_vec("CartPole-v1", 2, render_mode=None)
    with pytest.raises(rollscope.RollscopeError, match="reset"):
        envs.step([0, 0])
    envs.reset(seed=0)
    for actions, why in ([0], "shape"), ([0, 2], "copy 1: 2 is not an action"), ([np.nan, 0], "copy 0: NaN"):
        with pytest.raises(ValueError, match=why):
            envs.step(actions)
    assert envs.step([0, 1])[1].tolist() == [1, 1]
    envs.close()
    with pytest.raises(ValueError, match="closed"):
        envs.reset()


def test_it_starts_again_after_an_interrupt_and_leaves_no_process(children):
    envs = rollscope.make_vec("CartPole-v1", 2)
    first = envs.reset(seed=0)[0]
    (child,) = children()
    os.kill(child, signal.SIGSTOP)
    os.waitpid(child, os.WUNTRACED)
    threading.Timer(0.1, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        envs.step([0, 1])
    with pytest.raises(rollscope.RollscopeError, match="reset"):
        envs.step([0, 1])
    assert np.array_equal(envs.reset(seed=0)[0], first)
    del envs
    gc.collect()
    assert not children()


def test_stable_baselines3_learns_in_it():
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.evaluation import evaluate_policy
    from stable_baselines3.common.vec_env import VecNormalize

    import rollscope.sb3

    torch.set_num_threads(1)
    envs = VecNormalize(rollscope.sb3.make_vec("CartPole-v1", 32, max_episode_steps=200), norm_obs=False)
    model = PPO("MlpPolicy", envs, n_steps=32, batch_size=256, n_epochs=5, learning_rate=3e-3, seed=0).learn(12_000)
    assert all(episode["r"] == episode["l"] for episode in model.ep_info_buffer)
    assert evaluate_policy(model, rollscope.sb3.make_vec("CartPole-v1", 8, seed=0), 8)[0] > 100
    assert (
        rollscope.evaluate(model, env="python:CartPole-v1", episodes=4, batch=4, episode_length=200).mean_return > 100
    )


def test_the_adapter_tells_a_time_limit_from_an_end():
    import rollscope.sb3

    envs = rollscope.sb3.make_vec("Hopper-v5", 2, seed=1, max_episode_steps=2)
    plain = rollscope.make_vec("Hopper-v5", 2)
    assert np.array_equal(envs.reset(), plain.reset(seed=1)[0])
    for _ in range(2):
        (observations, _, dones, infos), last = envs.step(np.ones((2, 3))), plain.step(np.ones((2, 3)))
    assert dones.all() and infos[1]["TimeLimit.truncated"] and infos[1]["episode"]["l"] == 2
    assert infos[1]["reward_ctrl"] == last[4]["reward_ctrl"][1]
    assert np.array_equal(infos[1]["terminal_observation"], last[0][1])
    assert np.array_equal(observations, plain.reset()[0])


def test_simulate_drops_a_ball(tmp_path):
    model = tmp_path / "ball.xml"
    model.write_text("""<mujoco><option timestep="0.01"/><worldbody><body><joint name="z" type="slide"/>
        <geom size="0.1" mass="2"/></body></worldbody><actuator><motor joint="z"/></actuator></mujoco>""")
    states = rollscope.simulate(model, [[0, 0], [1, 0]], np.full((2, 3, 1), 4.0), action_repeat=2)
    assert states.shape == (2, 3, 2)
    np.testing.assert_allclose(states[1, :, 1], (4 / 2 - 9.81) * np.array([0.02, 0.04, 0.06]), rtol=1e-5)
    with pytest.raises(rollscope.RollscopeError, match="state"):
        rollscope.simulate(model, [[0, 0, 0]], np.zeros((1, 3, 1)))
