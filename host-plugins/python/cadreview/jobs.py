"""The jobs. Options mean what the command's do, in millimetres, seconds and megabytes."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from threading import Event
from typing import Any, cast

from . import errors, results
from .design import Design
from .running import Progress, Rebuild, run
from .staging import File, Source, Stage, is_source


def _answer(
    stage: Stage,
    request: dict[str, Any],
    progress: Progress | None,
    cancel: Event | None,
    rebuild: Rebuild | None = None,
) -> dict[str, Any]:
    answer: dict[str, Any] = json.loads(stage.hidden_in(run(request, progress, cancel, rebuild)))
    if "error" in answer:
        raise errors.from_json(answer["error"])
    if request.get("report"):
        stage.hide_in_page(Path(request["report"]))
    return answer


def _listed(values: Any) -> list[Any]:
    return list(values) if isinstance(values, Iterable) and not is_source(values) else [values]


def _paths(stage: Stage, sources: Source | Iterable[Source], stem: str) -> list[File]:
    return [stage.path(source, f"{stem}{number}") for number, source in enumerate(_listed(sources), 1)]


def _is_held_program(source: Source, path: File) -> bool:
    return path is not source and Path(path).suffix.lower() == ".scad"


def _options(
    is_held: bool, definitions: Iterable[str], parameter_set: tuple[File, str] | None, library_path: Iterable[File]
) -> dict[str, Any]:
    return {
        "definitions": _listed(definitions),
        "parameter_set": parameter_set and dict(zip(["file", "name"], parameter_set)),
        # A program in memory has no folder of its own to include from.
        "library_path": ([Path.cwd()] if is_held else []) + _listed(library_path),
    }


def review(
    model: Source,
    references: Source | Iterable[Source],
    *,
    design: Design | None = None,
    fix: File | None = None,
    fix_includes: bool = False,
    report: File | None = None,
    overlay: File | None = None,
    close_ups: bool = False,
    search_only: bool = False,
    device: str = "auto",
    bundle: File | None = None,
    tolerance: float | None = None,
    definitions: Iterable[str] = (),
    parameter_set: tuple[File, str] | None = None,
    library_path: Iterable[File] = (),
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> results.Review:
    """Hold an OpenSCAD program, or a STEP or BREP solid, against pictures, drawings or shapes.

    With the `design` that a solid was built from, the findings name its parameters.
    """
    with Stage() as stage:
        path = stage.path(model, "model", "scad")
        is_held_program = _is_held_program(model, path)
        held_fix = stage.place("fixed.scad") if is_held_program and fix is None else None
        request = {
            "job": "review",
            "model": path,
            "references": _paths(stage, references, "reference"),
            "options": _options(is_held_program, definitions, parameter_set, library_path),
            "parameters": design and [parameter.json() for parameter in design.parameters],
            "fix": held_fix or fix,
            "fix_includes": fix_includes,
            "report": report,
            "overlay": overlay,
            "close_ups": close_ups,
            "search_only": search_only,
            "inference": {"device": device, "model": bundle},
            "tolerance": tolerance,
            "time_limit": time_limit,
            "memory_limit": memory_limit,
        }
        result = results.Review(_answer(stage, request, progress, cancel, design.rebuilder(stage) if design else None))
        if held_fix and held_fix.exists():
            result.fixed = held_fix.read_bytes()
            result.written.remove(held_fix.name)
        return result


def render(
    model: Source,
    output: File | None = None,
    *,
    format: str = "stl",
    definitions: Iterable[str] = (),
    parameter_set: tuple[File, str] | None = None,
    library_path: Iterable[File] = (),
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> results.Rendering:
    """Build an OpenSCAD program into `output`, or else into the result's `data` as `stl`, `png` or `svg`."""
    with Stage() as stage:
        path, target = stage.path(model, "model", "scad"), output or stage.place(f"model.{format}")
        request = {
            "job": "render",
            "model": path,
            "output": target,
            "options": _options(path is not model, definitions, parameter_set, library_path),
            "time_limit": time_limit,
            "memory_limit": memory_limit,
        }
        result = results.Rendering(_answer(stage, request, progress, cancel))
        result.data = None if output else cast(Path, target).read_bytes()
        return result


def faces(
    part: Source,
    output: File | None = None,
    *,
    solid: int | None = None,
    definitions: Iterable[str] = (),
    parameter_set: tuple[File, str] | None = None,
    library_path: Iterable[File] = (),
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> results.Faces:
    """List the faces of a solid, and with `output` draw them numbered."""
    with Stage() as stage:
        path = stage.path(part, "part", "scad")
        request = {
            "job": "faces",
            "part": path,
            "options": _options(_is_held_program(part, path), definitions, parameter_set, library_path),
            "output": output,
            "solid": solid,
            "time_limit": time_limit,
            "memory_limit": memory_limit,
        }
        return results.Faces(_answer(stage, request, progress, cancel))


def contacts(
    parts: Source | Iterable[Source],
    *,
    tolerance: float | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> results.Contacts:
    """Find the faces that touch, and the solids that overlap, in an assembly or among parts."""
    with Stage() as stage:
        request = {
            "job": "contacts",
            "parts": _paths(stage, parts, "part"),
            "tolerance": tolerance,
            "time_limit": time_limit,
            "memory_limit": memory_limit,
        }
        return results.Contacts(_answer(stage, request, progress, cancel))


def knit(
    part: Source,
    prompt: str,
    *,
    faces: Iterable[int] = (),
    points: Iterable[Sequence[float]] = (),
    output: File | None = None,
    report: File | None = None,
    solid: int | None = None,
    definitions: Iterable[str] = (),
    parameter_set: tuple[File, str] | None = None,
    library_path: Iterable[File] = (),
    near: Sequence[float] | None = None,
    clearance: float | None = None,
    count: int | None = None,
    seed: int | None = None,
    device: str = "auto",
    model: File | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> results.Knitting:
    """Make solids that mate with the faces that have these numbers or lie under these points."""
    with Stage() as stage:
        path = stage.path(part, "part", "scad")
        request = {
            "job": "knit",
            "part": path,
            "options": _options(_is_held_program(part, path), definitions, parameter_set, library_path),
            "prompt": prompt,
            "faces": faces,
            "points": points,
            "output": output,
            "report": report,
            "solid": solid,
            "near": near,
            "clearance": clearance,
            "count": count,
            "seed": seed,
            "inference": {"device": device, "model": model},
            "time_limit": time_limit,
            "memory_limit": memory_limit,
        }
        return results.Knitting(_answer(stage, request, progress, cancel))
