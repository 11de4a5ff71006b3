"""What people would run instead."""

from __future__ import annotations

import math
import os
from functools import cache

from .measure import PATIENCE, Run, in_freecad, run
from .places import HERE, MODELS, WASM

TURNS = (25, 140, 250)


def _own_time(done: Run) -> Run:
    """As the program reports it, which leaves out its start-up."""
    return done if done.is_cut_short else done._replace(seconds=done.answer()["seconds"])


def openscad(model: str, output: str) -> Run:
    return run("openscad", "-o", output, model, patience=PATIENCE)


def manifold_times(*models: object) -> list[float | None]:
    times: list[float | None] = run("node", HERE / "hosted" / "manifold.mjs", WASM, *models).answer()
    return times


def openscad_manifold(model: str) -> Run:
    return Run(manifold_times(model)[0] or math.nan, 0, "")


@cache
def pictures(model: str, stem: str, pixels: str) -> Run:
    """OpenSCAD's preview from three sides, which a person would look at to review the program."""
    view = ["--viewall", "--autocenter", "--imgsize", pixels.replace("x", ",")]
    runs = [
        run("openscad", "-o", f"{stem}-{turn}.png", f"--camera=0,0,0,55,0,{turn},0", *view, model) for turn in TURNS
    ]
    return Run(sum(each.seconds for each in runs), max(each.megabytes for each in runs), "")


def face_distances(assembly: str) -> Run:
    return _own_time(in_freecad("face_distances.py", assembly, PATIENCE))


@cache
def pytorch_diffusion() -> Run:
    python = MODELS / "env" / "bin" / "python"
    return _own_time(run(python, "-m", "harness.benchmark", PYTHONPATH=os.fspath(MODELS)))
