"""In FreeCAD: finds contacts with OpenCASCADE's distance between each two faces whose boxes come close."""

import itertools
import json
import os
import time
from pathlib import Path
from typing import Any

import Part

TOLERANCE = 0.1


def boxed(shapes: list[Any]) -> list[tuple[Any, Any]]:
    boxes = [shape.BoundBox for shape in shapes]
    for box in boxes:
        box.enlarge(TOLERANCE / 2)
    return list(zip(shapes, boxes))


started = time.perf_counter()
solids = [(boxed(solid.Faces), box) for solid, box in boxed(Part.read(json.loads(os.environ["TASK"])).Solids)]
near = ((one, other) for (one, a), (other, b) in itertools.combinations(solids, 2) if a.intersect(b))
pairs = (pair for faces in near for pair in itertools.product(*faces))
close = sum(one.distToShape(other)[0] <= TOLERANCE for (one, a), (other, b) in pairs if a.intersect(b))
Path(os.environ["ANSWER"]).write_text(json.dumps({"seconds": time.perf_counter() - started, "close": close}))
