"""Builds the binary, with its page, into the wheel. It needs the whole repository, and Go, Node and make."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary needs no more of a Linux than a C library, from which it loads a GPU's driver. Go needs macOS 12.
PLATFORMS = {
    "linux-amd64": "manylinux_2_17_x86_64",
    "linux-arm64": "manylinux_2_17_aarch64",
    "darwin-amd64": "macosx_12_0_x86_64",
    "darwin-arm64": "macosx_12_0_arm64",
    "windows-amd64": "win_amd64",
}


class BinaryHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        missing = [program for program in ("go", "node", "npm", "make") if not shutil.which(program)]
        if missing:
            raise RuntimeError(f"building Rollscope needs {', '.join(missing)} on the PATH; a wheel needs nothing")
        self.scratch = Path(tempfile.mkdtemp(prefix="rollscope-wheel-"))
        if version == "editable":  # which runs the checkout's own binary
            self.run("make", "build")
            return
        target = os.environ.get("ROLLSCOPE_TARGET")  # `make wheel` sets it, and has built the page
        if not target:
            self.run("make", "site")
            target = "-".join(self.run("go", "env", "GOHOSTOS", "GOHOSTARCH").split())
        if target not in PLATFORMS:
            raise RuntimeError(f"there is no wheel for {target}, only for {', '.join(PLATFORMS)}")

        system, processor = target.split("-")
        cross = {"CGO_ENABLED": "0", "GOOS": system, "GOARCH": processor}
        flags = ["-trimpath", "-tags", "page", "-ldflags=-s -w"]
        self.run("go", "build", *flags, "-o", f"{self.scratch}/", "./cmd/rollscope", **cross)
        (binary,) = self.scratch.iterdir()
        notices = self.scratch / "NOTICES.txt"
        notices.write_text(self.run("node", "web/notices/binary.mjs", **cross), encoding="utf-8")

        build_data["pure_python"], build_data["tag"] = False, f"py3-none-{PLATFORMS[target]}"
        build_data["force_include"][str(binary)] = f"rollscope/bin/{binary.name}"
        for licence in (Path(self.root).parent / "LICENSE", notices):
            build_data["extra_metadata"][str(licence)] = licence.name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.scratch)

    def run(self, *command: str, **variables: str) -> str:
        repository = Path(self.root).parent
        return subprocess.check_output(command, cwd=repository, env=os.environ | variables, encoding="utf-8")
