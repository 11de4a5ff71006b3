"""Runs a request through each interface, in a new process and with a new engine."""

from __future__ import annotations

import json
import sys
from typing import Any, Callable

from .measure import Run, in_freecad, run
from .places import BUILD, CHECKOUT, COMMAND, HERE

Request = dict[str, Any]
IN_PYTHON = {"render", "review", "contacts", "knit"}


def arguments(request: Request) -> list[str]:
    """The command's for a request."""
    words = [request["job"].replace("_", "-")]
    for name, value in request.items():
        if name == "points":
            words += [f"--at={x},{y},{z}" for x, y, z in value]
        elif name in ("model", "part", "parts", "references"):
            words += value if isinstance(value, list) else [value]
        elif name != "job":
            words += [f"--{name}", str(value)]
    return words


def _inside(done: Run) -> Run:
    """The time of the call alone, and its result."""
    answer = done.answer()
    return done._replace(seconds=answer["seconds"], output=json.dumps(answer["result"]))


def compile_c_host() -> None:
    linking = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lcadreview"]
    run("cc", "-O2", HERE / "hosted" / "host.c", f"-I{CHECKOUT / 'include'}", *linking, "-o", "host")


def c_host(request: Request) -> Run:
    return run("./host", json.dumps(request))


def _python(request: Request) -> Run | None:
    script = HERE / "hosted" / "call_package.py"
    return _inside(run(sys.executable, script, json.dumps(request))) if request["job"] in IN_PYTHON else None


def _freecad(request: Request) -> Run | None:
    is_on_solids = request["job"] in ("contacts", "knit") or request.get("model", "").endswith(".step")
    return _inside(in_freecad("call_workbench.py", request)) if is_on_solids else None


#: Each gives `None` for a feature that it does not offer.
INTERFACES: dict[str, Callable[[Request], Run | None]] = {
    "Command": lambda request: run(COMMAND, "--json", *arguments(request)),
    "C": lambda request: _inside(c_host(request)),
    "Python": _python,
    "FreeCAD": _freecad,
}
