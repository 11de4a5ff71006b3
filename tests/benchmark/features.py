"""The features, each at its usual size and at ten times that."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, Callable, NamedTuple

from . import peers
from .inputs import BLOCKS, HOLES, PIXELS, SOLIDS
from .measure import Run


class Case(NamedTuple):
    feature: str
    size: str
    request: dict[str, Any]
    peers: Mapping[str, Callable[[], Run]]


def _review(feature: str, size: str, model: str, references: list[str], pixels: str = PIXELS[0]) -> Case:
    request = {"job": "review", "model": model, "references": references}
    return Case(feature, size, request, {"OpenSCAD's pictures": partial(peers.pictures, model, "peer", pixels)})


def _pictures(stem: str) -> list[str]:
    return [f"{stem}-{turn}.png" for turn in peers.TURNS]


def cases() -> Iterator[Case]:
    model = f"wrong{BLOCKS[0]}.scad"
    parse = {"OpenSCAD": partial(peers.openscad, model, "peer.echo")}
    yield Case("start-up", "`blocks`", {"job": "blocks", "model": model}, parse)
    for n in BLOCKS:
        file = f"right{n}.scad"
        builders = {
            "OpenSCAD": partial(peers.openscad, file, "peer.stl"),
            "OpenSCAD with Manifold": partial(peers.openscad_manifold, file),
        }
        yield Case("render", f"{n} blocks", {"job": "render", "model": file, "output": "out.stl"}, builders)
    for n in BLOCKS:
        yield _review("review, screenshots", f"{n} blocks", f"wrong{n}.scad", _pictures(f"right{n}"))
    for pixels, stem in zip(PIXELS, [f"right{BLOCKS[0]}", "large"]):
        yield _review("review, picture size", pixels, model, _pictures(stem), pixels)
    for n in BLOCKS:
        yield _review("review, mesh", f"{n} blocks", f"wrong{n}.scad", [f"right{n}.stl"])
    for kind, extension in [("drawing", "dxf"), ("STEP", "step")]:
        for n in HOLES:
            yield _review(f"review, {kind}", f"{n} holes", f"bracket{n}.scad", [f"bracket{n}.{extension}"])
    for n in HOLES:
        request = {"job": "review", "model": f"bracket{n}-wrong.step", "references": [f"bracket{n}.dxf"]}
        yield Case("review of a solid", f"{n} holes", request, {})
    for n in SOLIDS:
        file = f"assembly{n}.step"
        distances = {"OpenCASCADE's distances": partial(peers.face_distances, file)}
        yield Case("contacts", f"{n} solids", {"job": "contacts", "parts": [file]}, distances)
    for n in HOLES:
        order = {"points": [[2, 2, 0]], "prompt": "4 mm backing plate with holes for the screws", "output": "out.step"}
        sampler = {"DDPM in PyTorch": peers.pytorch_diffusion}
        yield Case("knit", f"{n} holes", {"job": "knit", "part": f"bracket{n}.step", **order}, sampler)
    for n in (500, 5000):
        yield Case("knit dataset", f"{n} pairs", {"job": "dataset", "output": "out", "generate": n}, {})
    for n in (1, 10):
        yield Case("review dataset", f"{n} objects", {"job": "review_dataset", "output": "out", "generate": n}, {})
