import os
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]


def test_the_wheel_works_outside_the_checkout(tmp_path):
    def run(*command, folder=tmp_path):
        variables = {name: value for name, value in os.environ.items() if name not in ("ROLLSCOPE", "PYTHONPATH")}
        return subprocess.check_output(command, cwd=folder, env=variables, text=True)

    host = "-".join(run("go", "env", "GOHOSTOS", "GOHOSTARCH").split())
    run("make", "--old-file=site", "wheel", f"TARGETS={host}", f"WHEELS={tmp_path}", folder=REPOSITORY)
    (wheel,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    run(sys.executable, "-m", "pip", "--python=venv/bin/python", "install", "--no-deps", "--no-index", wheel)

    version = run("venv/bin/rollscope", "--version")
    assert version.split()[1].rstrip(",") == wheel.name.split("-")[1] and "without the page" not in version
    # This Python has no NumPy, which shows that importing and training load nothing heavy.
    code = "import rollscope; print(rollscope.train('ppo-cartpole', sessions=1, frames=256, out='run').dir)"
    assert run("venv/bin/python", "-c", code) == "run\n"
    (package,) = tmp_path.glob("venv/lib/*/site-packages/rollscope")
    assert (package / "py.typed").exists() and list(package.parent.glob("rollscope-*/**/NOTICES.txt"))
