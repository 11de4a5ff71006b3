"""Runs one program, and takes its time and its peak memory."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import Any, NamedTuple

from .places import CHECKOUT, FREECAD, HERE

#: A peer that takes longer is stopped, and its time is then a lower bound.
PATIENCE = 30.0


class Run(NamedTuple):
    seconds: float
    #: Of the largest process.
    megabytes: float
    output: str
    is_cut_short: bool = False

    def answer(self) -> Any:

        return json.loads(self.output)


def run(*command: object, patience: float = 600, **variables: str) -> Run:
    environment = {**os.environ, "PYTHONPATH": str(CHECKOUT / "host-plugins" / "python"), **variables}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=log,
            env=environment,
            start_new_session=True,
        )
        timer = threading.Timer(patience, os.killpg, [process.pid, signal.SIGKILL])
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        log.seek(0)
        # A review that finds a difference ends with 1.
        if process.returncode not in (0, 1) and seconds < patience:
            raise RuntimeError(f"{command} failed: {output.read()[-2000:]}{log.read()[-2000:]}")
        return Run(seconds, usage.ru_maxrss / 1024, output.read(), seconds >= patience)


def in_freecad(script: str, task: object, patience: float = 600) -> Run:
    """Runs a script of this folder, which reads `task` from TASK, for a user who has installed the workbench."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "Mod").mkdir()
        Path(home, "Mod", "CadReview").symlink_to(CHECKOUT / "host-plugins" / "freecad")
        answer = Path(home, "answer.json")
        variables = {"HOME": home, "FREECAD_USER_HOME": home, "TASK": json.dumps(task), "ANSWER": str(answer)}
        done = run(FREECAD, HERE / "hosted" / script, patience=patience, **variables)
        if not (answer.exists() or done.is_cut_short):
            raise RuntimeError(f"{script} failed in FreeCAD: {done.output[-2000:]}")
        return done if done.is_cut_short else done._replace(output=answer.read_text())
