"""Times every feature through every interface, beside its peers, and prints the tables as Markdown."""

from __future__ import annotations

import argparse
import itertools
import os
import re
import shutil
import statistics
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Callable

from . import inputs, peers
from .features import Case, cases
from .interfaces import INTERFACES, Request, arguments, c_host, compile_c_host
from .measure import Run, run
from .places import COMMAND
from .watching import reviews

#: In seconds. A run that takes longer varies little, and is not repeated.
STEADY = 1.5
NEEDS_FILES = rb"\b((include|use)\s*<|(import|surface|text)\s*\()"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def figure(number: float) -> str:
    return f"{number:.0f}" if number >= 9.95 else f"{number:#.2g}"


def cleared(request: Request) -> Request:
    """With its output out of the way. A dataset would go on from what is there."""
    shutil.rmtree("out", ignore_errors=True)
    Path(request.get("output", "out")).unlink(missing_ok=True)
    return request


def median(interface: Callable[[Request], Run | None], request: Request, repeats: int) -> Run | None:
    runs: list[Run] = []
    while len(runs) < repeats and all(each.seconds < STEADY for each in runs):
        if not (done := interface(cleared(request))):
            return None
        runs.append(done)
    return sorted(runs)[len(runs) // 2]


def outcome(done: Run) -> str:
    """Shows that the work was really done."""
    result = done.answer()
    counted = next((name for name in ("contacts", "parts", "blocks") if name in result), None)
    return f"{len(result[counted])} {counted}" if counted else str(result.get("verdict", ""))


def time_features(chosen: Iterable[Case], repeats: int, with_peers: bool) -> None:
    head("Feature", "Size", *INTERFACES, "Peak MB", "Growth", "Peer", "Speed-up", "Result")
    for feature, sizes in itertools.groupby(chosen, lambda case: case.feature):
        usual = None
        for case in sizes:
            runs = [median(interface, case.request, repeats) for interface in INTERFACES.values()]
            command = next(filter(None, runs))
            rivals = {name: peer() for name, peer in case.peers.items() if with_peers}
            bound = {name: ">" * peer.is_cut_short for name, peer in rivals.items()}
            row(
                feature,
                case.size,
                *(figure(each.seconds) if each else "" for each in runs),
                f"{command.megabytes:.0f}",
                figure(command.seconds / usual.seconds) if usual else "",
                "; ".join(f"{name} {bound[name]}{figure(peer.seconds)}" for name, peer in rivals.items()),
                "; ".join(bound[name] + figure(peer.seconds / command.seconds) for name, peer in rivals.items()),
                outcome(command),
            )
            usual = command


def time_boundary(chosen: Iterable[Case], repeats: int) -> None:
    head("Review", "Through C", "In the engine's job", "Added")
    for case in chosen:
        answers = [c_host(case.request).answer() for _ in range(repeats)]
        whole = statistics.median(answer["seconds"] for answer in answers)
        added = statistics.median(answer["seconds"] - answer["job_seconds"] for answer in answers)
        row(case.feature, figure(whole), figure(whole - added), f"{added / (whole - added):.1%}")


def time_watch(chosen: Iterable[Case]) -> None:
    head("Watch", "Size", "First review", "Comment added", "Fixed", "Broken again")
    for case in chosen:
        wrong = Path(case.request["model"]).read_text()
        right = Path(case.request["model"].replace("wrong", "right")).read_text()
        other = re.sub(r"(?m)^translate\(\[(\d+)", lambda x: f"translate([{int(x[1]) - 6}", right, count=1)
        (first, verdict), *later = reviews([wrong, wrong + "// Checked.\n", right, other], case.request["references"])
        cells = (f"{figure(seconds)} ({figure(first / seconds)}×), {verdict}" for seconds, verdict in later)
        row(case.feature, case.size, f"{figure(first)}, {verdict}", *cells)


def time_programs(folder: Path) -> None:
    """Those that both can build from one file and with no fonts."""
    plain = [file for file in sorted(folder.rglob("*.scad")) if not re.search(NEEDS_FILES, file.read_bytes())]
    ratios: dict[str, list[float]] = {"Neither's": [], "Ours alone": []}
    for file, theirs in zip(plain, peers.manifold_times(*plain)):
        if theirs:
            request = {"job": "render", "model": str(file), "output": "out.stl"}
            jobs = (c_host(cleared(request)).answer()["job_seconds"] for _ in range(3))
            ratios["Neither's"].append(theirs / statistics.median(jobs))
            commands = (run(COMMAND, *arguments(cleared(request))).seconds for _ in range(3))
            ratios["Ours alone"].append(theirs / statistics.median(commands))
    head("Start-up counted", "Programs", "Speed-up over OpenSCAD with Manifold", "Least", "Below 2")
    for name, each in ratios.items():
        row(name, len(each), figure(statistics.geometric_mean(each)), figure(min(each)), sum(it < 2 for it in each))


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmark", description=__doc__)
    parser.add_argument("features", nargs="?", default="", help="a regular expression that chooses among them")
    parser.add_argument("--seed", type=int, default=1, help="of the inputs")
    parser.add_argument("--repeats", type=int, default=3, help="runs, of which the median counts")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--folder", type=Path, help="where to keep the inputs, or find them")
    parser.add_argument("--programs", type=Path, help="time `render` on the programs under this folder instead")
    options = parser.parse_args()
    programs = options.programs and options.programs.resolve()
    with tempfile.TemporaryDirectory() as temporary:
        (options.folder or Path(temporary)).mkdir(exist_ok=True)
        os.chdir(options.folder or temporary)
        compile_c_host()
        if programs:
            return time_programs(programs)
        if not any(Path().glob("*.scad")):
            inputs.write(options.seed)
        chosen = [case for case in cases() if re.search(options.features, case.feature)]
        print("Times are in seconds.")
        time_features(chosen, options.repeats, not options.no_peers)
        usual = [next(sizes) for _, sizes in itertools.groupby(chosen, lambda case: case.feature)]
        time_boundary([case for case in usual if case.request["job"] == "review"], options.repeats)
        time_watch(case for case in chosen if case.request["job"] == "review" and case.size.endswith("blocks"))


main()
