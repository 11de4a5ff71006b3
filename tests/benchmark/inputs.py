"""Writes the files that the features are timed on. OpenSCAD and FreeCAD make the references that they can."""

from __future__ import annotations

from pathlib import Path

from .measure import in_freecad, run
from .peers import pictures
from .places import COMMAND
from .programs import fixture_plate

BLOCKS = (50, 500)
SOLIDS = (50, 500)
HOLES = (6, 60)
PIXELS = ("1214x683", "3840x2160")


def write(seed: int) -> None:
    """Into the current folder."""
    for blocks in BLOCKS:
        Path(f"right{blocks}.scad").write_text(fixture_plate(blocks, seed))
        Path(f"wrong{blocks}.scad").write_text(fixture_plate(blocks, seed, slip=9))
        run(COMMAND, "render", f"right{blocks}.scad", "-o", f"right{blocks}.stl")
        pictures(f"right{blocks}.scad", f"right{blocks}", PIXELS[0])
    pictures(f"right{BLOCKS[0]}.scad", "large", PIXELS[1])
    in_freecad("make_solids.py", {"seed": seed, "holes": HOLES, "solids": SOLIDS})
