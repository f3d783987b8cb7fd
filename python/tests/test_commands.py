import csv
import io
import json
import os
import signal
import subprocess
import sys
import threading

import gymnasium as gym
import pytest

import rollscope
from rollscope._process import binary

pytestmark = pytest.mark.filterwarnings("ignore:.*cannot replay", "ignore:.*learning rate to 0")


def test_evaluate_and_pick_give_what_the_command_does(run):
    assert [session["frames"] >= 8000 for session in run.sessions] == [True, True]
    printed = json.loads(subprocess.check_output([binary(), "eval", run, "--episodes=200", "--race", "--json"]))
    verdict = rollscope.pick(run, episodes=200)
    assert verdict.report["verdict"] == printed["verdict"]
    assert (verdict.winner, verdict.score) == (printed["verdict"]["winner"], printed["verdict"]["fresh"]["score"])
    alone = rollscope.evaluate(verdict.winner, episodes=200, per_episode=True)
    assert alone.mean_return == verdict.mean_return == pytest.approx(sum(alone.returns) / 200)


def test_failures_are_ordinary_exceptions(run):
    with pytest.raises(ValueError, match="neither a file nor a preset"):
        rollscope.train("ppo-nothing")
    with pytest.raises(ValueError, match="unknown flag --episode"):
        rollscope.evaluate(run, episode=3)
    with pytest.raises(rollscope.RollscopeError, match="not empty"):
        rollscope.train("ppo-cartpole", out=run)
    with pytest.raises(ValueError, match="nothing to pick"):
        rollscope.pick(run.sessions[0]["best"], episodes=1)
    with pytest.raises(ValueError, match="server runs no code"):
        rollscope.pick(run, env=lambda: None, server="http://127.0.0.1:1")


def test_an_interrupt_saves_the_run(tmp_path, children, monkeypatch):
    main = threading.get_ident()

    class InterruptsAtTheFirstBar(io.StringIO):
        def write(self, text):
            if "frames" in text and not self.getvalue():
                super().write(text)
                signal.pthread_kill(main, signal.SIGINT)

    monkeypatch.setattr(sys, "stderr", InterruptsAtTheFirstBar())
    with pytest.raises(KeyboardInterrupt), pytest.warns(rollscope.RollscopeWarning, match=r"saved.*train\(resume="):
        rollscope.train("ppo-cartpole", sessions=1, frames=1e8, out=tmp_path, progress=True)
    assert not children()
    with next(tmp_path.glob("info/*_s0_session_df_train.csv")).open() as log:
        further = max((int(row["frame"]) for row in csv.DictReader(log)), default=0) + 20_000
    assert rollscope.train(resume=tmp_path, frames=further).sessions[0]["frames"] >= further


def test_a_run_ends_with_its_caller(tmp_path):
    code = "import rollscope, sys; rollscope.train('ppo-cartpole', frames=1e8, out=sys.argv[1], progress=True)"
    with subprocess.Popen(
        [sys.executable, "-c", code, tmp_path], stderr=subprocess.PIPE, env=_with_package()
    ) as caller:
        while caller.stderr.read(1) not in (b"%", b""):  # until a bar
            pass
        caller.kill()
        caller.stderr.read()  # which the binary shares, so it ends only when that does
    assert list(tmp_path.glob("model/*"))


def _with_package():
    return os.environ | {"PYTHONPATH": os.path.dirname(os.path.dirname(rollscope.__file__))}


def test_a_server_gives_the_same_verdict(run, tmp_path):
    command = [binary(), "serve", "--addr=127.0.0.1:0", "--no-open", "--data", tmp_path / "data"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"XDG_CONFIG_HOME": tmp_path}
    ) as server:
        try:
            address, _, token = server.stdout.readline().split()[-1].partition("?token=")
            there = rollscope.pick(run, episodes=50, server=address, token=token)
            trained = rollscope.train(
                "ppo-cartpole", sessions=1, frames=512, out=tmp_path / "run", server=address, token=token
            )
        finally:
            server.terminate()
    assert there.report["job"] and there.report["verdict"] == rollscope.pick(run, episodes=50).report["verdict"]
    assert os.path.isfile(trained.sessions[0]["last"])


def test_a_function_or_an_id_of_this_process_makes_the_environment(tmp_path):
    pay = 0.25  # the function is a closure over a class that no other process can import, as in a notebook

    class Stingy(gym.RewardWrapper):
        def reward(self, reward):
            return pay * reward

    def make_env(limit=5):
        return Stingy(gym.make("CartPole-v1", max_episode_steps=limit))

    run = rollscope.train("ppo-cartpole", env=make_env, sessions=1, frames=256, out=tmp_path)
    with pytest.warns(rollscope.RollscopeWarning, match="start new episodes"):
        run = rollscope.train(resume=run, env=make_env, frames=512)
    assert run.sessions[0]["frames"] >= 512 and run.sessions[0]["best_score"] == 5 * pay
    assert (
        rollscope.evaluate(run.sessions[0]["best"], env=make_env, env_args={"limit": 4}, episodes=3).mean_return
        == 4 * pay
    )
    gym.register("Short-v0", "gymnasium.envs.classic_control:CartPoleEnv", max_episode_steps=3)
    assert rollscope.evaluate(run.sessions[0]["best"], env="Short-v0", episodes=3).mean_return == 3


@pytest.mark.filterwarnings("ignore::rollscope.RollscopeWarning")
def test_an_environments_exception_is_raised_and_not_a_short_result(run):
    class Fragile(gym.Wrapper):
        def reset(self, *, seed=None, options=None):
            if seed == 300:
                raise KeyError("the 300th")
            return super().reset(seed=seed)

    with pytest.raises(rollscope.RollscopeError, match=r"(?s)episode 300.*Traceback.*the 300th"):
        policy = run.sessions[0]["best"]
        rollscope.evaluate(policy, env=lambda: Fragile(gym.make("CartPole-v1")), episodes=400, episode_length=2)
