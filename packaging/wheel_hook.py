"""Puts the library's folder into the wheel. This runs in the Python of whoever builds it, which may be 3.9."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Bundle(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable package uses its checkout's build.
        if version == "editable":
            return
        # `./package` has the folder ready, and pip has not.
        folder = Path(os.environ.get("CADREVIEW_BUNDLE") or self._build())
        build_data["force_include"][str(folder)] = "cadreview/bundled"
        build_data["pure_python"] = False
        # ctypes binds it to no version of Python.
        build_data["tag"] = f"py3-none-{(folder / 'platform.txt').read_text().strip()}"

    def _build(self) -> str:
        self._scratch = TemporaryDirectory()
        # pip isolates a build through PYTHONPATH, which would break the Pythons that ./setup runs.
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        subprocess.run(["sh", "package", "--bundle", self._scratch.name], cwd=self.root, env=environment, check=True)
        return self._scratch.name
