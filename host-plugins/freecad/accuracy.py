"""Changes one dimension at a time in real documents, and sees whether a review against the original restores it.

Run as `SEED=1 CASES=40 REFERENCE=step DOCUMENTS=list.txt freecadcmd accuracy.py`, with the workbench installed.
`list.txt` names one document a line, and the reference is `step` or `drawing`.
"""

from __future__ import annotations

import itertools
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import FreeCAD as App
import Part

import cadreview
from freecad.cadreview.history import Entry, History
from freecad.cadreview.rebuilding import rebuild
from freecad.cadreview.references import sources
from freecad.cadreview.review import ReviewJob

sys.path.append(str(Path(__file__).parent / "tests"))

#: As a share of the diagonal: some vertex moves this far in a visible change.
VISIBLE = 0.004


def apart(one: Any, other: Any) -> float:
    def furthest(a: Any, b: Any) -> float:
        points = [vertex.Point for vertex in b.Vertexes]
        return float(max(min(map(vertex.Point.distanceToPoint, points)) for vertex in a.Vertexes))

    return max(furthest(one, other), furthest(other, one)) / float(one.BoundBox.DiagonalLength)


def opened(file: str, name: str = "") -> Any:
    for other in App.listDocuments():
        App.closeDocument(other)
    document = App.openDocument(file)
    document.recompute()
    return document.getObject(name) if name else document


def bodies(file: str) -> list[str]:
    def is_part(thing: Any) -> bool:
        return bool(thing.isDerivedFrom("Part::Feature") and thing.Shape.Solids)

    return [
        it.Name
        for it in opened(file).Objects
        if is_part(it) and it.OutList and not any(map(is_part, it.InListRecursive))
    ]


def dimensions(body: Any) -> list[Entry]:
    entries = History(body).entries()
    return [it for it in entries if it.slot.unit != "switch" and it.slot.value not in (0, 360)]


def mistaken(entry: Entry, chance: random.Random) -> float:
    value = entry.slot.value
    if entry.slot.unit == "count":
        return value + chance.choice([-2, -1, 1, 2])
    wrong = value * (1 + chance.choice([-1, 1]) * chance.uniform(0.08, 0.4))
    return round(wrong, 0 if abs(value) >= 10 else 1)


def reference_of(shape: Any, kind: str, folder: str) -> list[cadreview.Source]:
    if kind == "step":
        shape.exportStep(f"{folder}/original.step")
        return [f"{folder}/original.step"]
    from pages import page_of

    return sources(page_of(App.newDocument("Drawing"), shape))


def cases(files: list[str], kind: str, chance: random.Random, folder: str) -> Iterator[dict[str, Any]]:
    """Takes the bodies in turn, and changes each dimension at most once in each direction."""
    tried = set()
    parts = [(file, name) for file in files for name in bodies(file)]
    for file, name in itertools.islice(itertools.cycle(parts), 60 * len(parts)):
        body = opened(file, name)
        original, entries = body.Shape.copy(), dimensions(body)
        if not entries:
            continue
        entry = chance.choice(entries)
        right, wrong = entry.slot.value, mistaken(entry, chance)
        if (key := (file, name, entry.name, wrong > right)) in tried:
            continue
        tried.add(key)
        try:
            # An old document, or a sketch with loose lines, may not come back to its shape even at the right value.
            rebuild(body, [(entry.thing, entry.slot, wrong)])
            if apart(original, rebuild(body, [(entry.thing, entry.slot, right)])) > VISIBLE / 10:
                continue
            shape = rebuild(body, [(entry.thing, entry.slot, wrong)])
        except cadreview.Error:
            continue
        is_sound = len(shape.Solids) == len(original.Solids) and shape.isValid() and apart(original, shape) > VISIBLE
        # A part that has only moved is the same part.
        if (
            not is_sound
            or abs(shape.Area - original.Area)
            + abs(shape.Volume - original.Volume)
            + abs(shape.Solids[0].MatrixOfInertia.determinant() / original.Solids[0].MatrixOfInertia.determinant() - 1)
            < 1e-6
        ):
            continue
        references, started = reference_of(original, kind, folder), time.monotonic()
        job = ReviewJob(body, references)
        try:
            result = job.run()
        except cadreview.Error as error:
            result = cadreview.results.Review({"verdict": str(error)})
        seconds, found = time.monotonic() - started, [it for it in result.findings if it.parameter]
        if found:
            job.apply(found)
        is_traced = [it.parameter for it in found] == [entry.name]
        yield {
            "part": f"{Path(file).name}#{name}",
            "changed": [entry.name, right, wrong],
            "found": [[it.parameter, it.expected] for it in found],
            "verdict": result.verdict,
            "traced": is_traced,
            "restored": is_traced and abs((found[0].expected or 0) - right) <= 0.01,
            "same_solid": apart(original, Part.getShape(body)) < VISIBLE / 10,
            "rebuilds": result.rebuilds or 0,
            "seconds": round(seconds, 2),
        }


def main() -> None:
    files, rows = Path(os.environ["DOCUMENTS"]).read_text().splitlines(), []
    with tempfile.TemporaryDirectory() as folder:
        made = cases(files, os.environ.get("REFERENCE", "step"), random.Random(os.environ.get("SEED", "1")), folder)
        for row in itertools.islice(made, int(os.environ.get("CASES", "40"))):
            rows.append(row)
            print("\ncase", json.dumps(row), flush=True)
    shares = {name: statistics.mean(row[name] for row in rows) for name in ["traced", "restored", "same_solid"]}
    medians = {name: statistics.median(row[name] for row in rows) for name in ["rebuilds", "seconds"]}
    print("\ntotal", json.dumps({"cases": len(rows), **shares, **medians}), flush=True)


main()
