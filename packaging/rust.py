"""The Rust build, and the crates that go into it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools import run

SHIPPED = {"cadreview-cli", "cadreview-ffi", "cadreview-engine", "cadreview-solids"}


@dataclass
class Build:
    folder: Path
    # As `cargo metadata` describes them.
    crates: list[dict[str, Any]]


def build() -> Build:
    run("cargo", "build", "--release", "--locked", "--workspace")
    metadata = json.loads(run("cargo", "metadata", "--format-version=1", "--locked", "--filter-platform=host-tuple"))
    crates = {crate["id"]: crate for crate in metadata["packages"]}
    edges = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    reached = [key for key, crate in crates.items() if crate["name"] in SHIPPED]
    for key in reached:
        for edge in edges[key]:
            # Build scripts and tests have a kind, and are not shipped.
            if edge["pkg"] not in reached and any(use["kind"] is None for use in edge["dep_kinds"]):
                reached.append(edge["pkg"])
    others = [crates[key] for key in sorted(reached) if crates[key]["source"]]
    return Build(Path(metadata["target_directory"], "release"), others)
