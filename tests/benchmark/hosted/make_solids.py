"""In FreeCAD: writes brackets, each with a drawing and two copies that have a wrong hole, and bolted assemblies."""

import json
import math
import os
import random
import sys
from pathlib import Path
from typing import Any

import FreeCAD as App
import Part
import TechDraw

from freecad.cadreview import ROOT

sys.path.append(str(ROOT / "tests"))
from pages import page_of

PITCH, WALL, HEIGHT = 14, 6, 30
Hole = tuple[int, int, float]


def bracket(width: int, depth: int, holes: list[Hole]) -> Any:
    angle = Part.makeBox(width, depth, WALL).fuse(Part.makeBox(width, WALL, HEIGHT, App.Vector(0, depth - WALL, 0)))
    return angle.cut([Part.makeCylinder(d / 2, WALL, App.Vector(x, y, 0)) for x, y, d in holes]).removeSplitter()


def program(width: int, depth: int, holes: list[Hole]) -> str:
    body = f"cube([{width}, {depth}, {WALL}]); translate([0, {depth - WALL}, 0]) cube([{width}, {WALL}, {HEIGHT}]);"
    cuts = "".join(f"  translate([{x}, {y}, -1]) cylinder(d = {d}, h = {WALL + 2});\n" for x, y, d in holes)
    return f"$fn = 48;\ndifference() {{\n  union() {{ {body} }}\n{cuts}}}\n"


def write_brackets(count: int, chance: random.Random) -> None:
    columns = math.ceil(math.sqrt(1.5 * count))
    width, depth = (columns + 1) * PITCH, (math.ceil(count / columns) + 1) * PITCH + WALL
    cells = [divmod(n, columns) for n in range(count)]
    holes = [((x + 1) * PITCH, (y + 1) * PITCH, chance.choice([3.4, 4.5, 5.5, 6.6])) for y, x in cells]
    right = bracket(width, depth, holes)
    right.exportStep(f"bracket{count}.step")
    TechDraw.writeDXFPage(page_of(App.newDocument(), right), f"bracket{count}.dxf")
    x, y, d = holes[wrong := chance.randrange(count)]
    holes[wrong] = (x + 2, y, d)
    bracket(width, depth, holes).exportStep(f"bracket{count}-wrong.step")
    Path(f"bracket{count}.scad").write_text(program(width, depth, holes))


def bolted_joint(at: Any, chance: random.Random) -> list[Any]:
    """Two plates, a washer, a bolt and a nut. The plates touch those of the next joints."""

    def rod(diameter: float, bottom: float, top: float) -> Any:
        return Part.makeCylinder(diameter / 2, top - bottom, at + App.Vector(10, 10, bottom))

    size = chance.choice([4, 5, 6])
    shank = rod(size, -6, 9)
    plates = [Part.makeBox(20, 20, 4, at + App.Vector(0, 0, z)) for z in (0, 4)]
    drilled = [blank.cut(shank) for blank in [*plates, rod(2 * size, 8, 9), rod(1.8 * size, -4, 0)]]
    return [*drilled, shank.fuse(rod(1.6 * size, 9, 13))]


def write_assembly(solids: int, chance: random.Random) -> None:
    cells = [divmod(n, math.isqrt(solids // 5)) for n in range(solids // 5)]
    parts = [part for y, x in cells for part in bolted_joint(App.Vector(20 * x, 20 * y, 0), chance)]
    Part.makeCompound([part.Solids[0] for part in parts]).exportStep(f"assembly{solids}.step")


task = json.loads(os.environ["TASK"])
for holes in task["holes"]:
    write_brackets(holes, random.Random(task["seed"]))
for solids in task["solids"]:
    write_assembly(solids, random.Random(task["seed"]))
Path(os.environ["ANSWER"]).write_text("{}")
