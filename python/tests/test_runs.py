import html
import json
import re
import subprocess

import numpy as np
import pandas as pd
import pytest

import rollscope
from rollscope._process import binary

RATES, SEEDS, STEPS = [0.1, 0.2, 0.4, 0.8], range(3), np.arange(1, 21) * 100


def returns(rate, seed):
    return rate * STEPS + seed


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    """A sweep over one setting, whose highest value is the best."""
    folder = tmp_path_factory.mktemp("logs")
    for rate in RATES:
        for seed in SEEDS:
            run = folder / f"rate{rate}" / f"seed{seed}"
            run.mkdir(parents=True)
            columns = {"time/total_timesteps": STEPS, "rollout/ep_rew_mean": returns(rate, seed), "loss": 1 / STEPS}
            pd.DataFrame(columns).to_csv(run / "progress.csv", index=False)
            (run / "config.json").write_text(json.dumps({"rate": rate, "seed": seed, "env_id": "Toy-v0"}))
    return folder


@pytest.fixture(scope="module")
def runs(logs):
    return rollscope.load(logs, reps=200)


def analyze(logs, *flags):
    return subprocess.check_output([binary(), "analyze", logs, "--reps=200", *flags], stderr=subprocess.DEVNULL)


def test_curves_has_every_point(runs, logs, tmp_path):
    curves = runs.curves()
    assert list(curves) == ["run", "group", "task", "seed", "metric", "x", "value"]
    assert len(curves) == 2 * len(RATES) * len(SEEDS) * len(STEPS)
    one = runs.curves("return").query("run == 'rate0.4/seed2'")
    assert np.array_equal(one.x, STEPS) and np.array_equal(one.value, returns(0.4, 2))
    assert set(one.seed) == {2} and set(one.task) == {"Toy-v0"}
    analyze(logs, "--curves", tmp_path / "curves.csv")
    written = pd.read_csv(tmp_path / "curves.csv")
    pd.testing.assert_frame_equal(curves, written, check_dtype=False, check_categorical=False)


def test_the_tables_are_the_reports(runs, logs):
    assert runs.report() == json.loads(analyze(logs, "--json"))
    best = runs.scores(score="best").set_index("run").score
    assert best.to_dict() == {f"rate{rate}/seed{seed}": returns(rate, seed)[-1] for rate in RATES for seed in SEEDS}
    means = runs.aggregates(score="best", normalize="none").query("statistic == 'mean'")
    assert sorted(means.point) == pytest.approx([returns(rate, 1)[-1] for rate in RATES])
    assert ((means.low < means.point) & (means.point < means.high)).all()


def test_a_sweep_has_its_best_trial_first(runs):
    assert runs.sweep().rate.astype(float).tolist() == RATES[::-1]
    assert runs.sweep().runs.tolist() == [3] * 4
    with pytest.warns(rollscope.RollscopeWarning, match="trials") as caught:
        assert runs.importance().empty
    assert {warning.filename for warning in caught} == {__file__}
    assert ">rate<" in runs.figure("sweep")._repr_svg_()


def test_a_figure_is_the_command_lines(runs, logs, tmp_path):
    analyze(logs, "--out", tmp_path / "out")
    figure = runs.figure("curves")
    assert figure._repr_svg_() == (tmp_path / "out/rollscope_figure_curves_return.svg").read_text()
    assert figure.caption in (tmp_path / "out/rollscope_captions.txt").read_text()
    assert ">loss<" in runs.figure("curves:loss")._repr_svg_()
    group = runs.scores().group[0]
    assert "Renamed" in runs.figure("aggregates", rename={group: "Renamed"})._repr_svg_()
    runs.figure("aggregates").save(tmp_path / "figure.PDF")
    assert (tmp_path / "figure.PDF").read_bytes().startswith(b"%PDF")


def test_the_page_is_inside_the_cells_output(runs, logs, tmp_path):
    analyze(logs, "--html", tmp_path / "page.html")
    (document,) = re.fullmatch(r'<iframe [^<>]* srcdoc="([^"]*)"></iframe>', runs.show()._repr_html_()).groups()
    assert html.unescape(document) == (tmp_path / "page.html").read_text()


def test_wrong_calls_say_why_and_leave_the_runs_usable(runs, tmp_path):
    with pytest.raises(FileNotFoundError):
        rollscope.load(tmp_path / "nothing")
    with pytest.raises(rollscope.RollscopeError, match="no run was found"):
        rollscope.load(tmp_path)
    with pytest.raises(ValueError, match="--score"):
        rollscope.load(tmp_path, scor="best")
    with pytest.raises(ValueError, match="theirs are .*aggregates"):
        runs.figure("pie")
    with pytest.raises(ValueError, match="worst"):
        runs.scores(score="worst")
    with pytest.raises(ValueError, match="no run has the metric"):
        runs.curves("lost")
    runs.close()
    assert len(runs.scores()) == 12


def test_a_warning_points_at_its_caller_and_a_divergence_is_a_number(tmp_path):
    (tmp_path / "progress.csv").write_text("time/total_timesteps,rollout/ep_rew_mean\n1,1\n2,2\n3,nan\n4,nan\n")
    (tmp_path / "broken.zip").write_bytes(b"PK\3\4 and no more")
    with pytest.warns(rollscope.RollscopeWarning) as caught:
        scores = rollscope.load(tmp_path).scores()
    assert {warning.filename for warning in caught} == {__file__}
    assert scores.diverged.tolist() == [3]
