"""OpenSCAD programs of any number of blocks."""

from __future__ import annotations

import math
import random

PITCH = 24
MODULES = """$fn = 24;
module boss(d, h) difference() { cylinder(d = d, h = h); translate([0, 0, 2]) cylinder(d = d / 2, h = h); }
module lug(l, h) hull() { cylinder(d = 6, h = h); translate([l, 0, 0]) cylinder(d = 4, h = h); }
"""


def _feature(chance: random.Random) -> str:
    size, height, turn = chance.randint(8, 14), chance.randint(6, 16), 15 * chance.randint(0, 11)
    return chance.choice(
        [
            f"boss({size}, {height});",
            f"rotate([0, 0, {turn}]) lug({size - 3}, {height});",
            f"rotate([0, 0, {turn}]) translate([-{size / 2}, -2, 0]) cube([{size}, 4, {height}]);",
            f"cylinder(d1 = {size}, d2 = {size - 4}, h = {height}, $fn = 6);",
        ]
    )


def fixture_plate(blocks: int, seed: int, slip: int = 0) -> str:
    """A plate with a feature for each block. One of those in its front row stands `slip` millimetres off."""
    chance, features = random.Random(seed), blocks - 4
    columns = math.ceil(math.sqrt(1.5 * features))
    lines = [f"cube([{(columns + 1) * PITCH}, {(math.ceil(features / columns) + 1) * PITCH}, 4]);"]
    wrong = chance.randrange(1, columns - 1)
    for n in range(features):
        x, y = ((cell + 1) * PITCH + chance.randint(-3, 3) for cell in divmod(n, columns)[::-1])
        lines.append(f"translate([{x + slip * (n == wrong)}, {y}, 3]) {_feature(chance)}")
    return MODULES + "\n".join(lines) + "\n"
