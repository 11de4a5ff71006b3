"""The folder that every package carries: the command, the library, the engines, and all that they load."""

import json
from pathlib import Path

import cuda
from licences import Licences
from rust import Build
from systems import System
from tools import ROOT, copy, vacant

PROGRAMS = ("cadreview", "cadreview-engine", "cadreview-solids")
MODELS = ("knit", "ocr", "review", "text")


def _add_runtimes(system: System, binaries: list[Path], folder: Path) -> set[Path]:
    """Copies the libraries of conda's that the binaries need, and appends them. The others are the system's."""
    originals = set()
    for binary in binaries:
        for name in system.needs(binary):
            original = ROOT / system.runtimes / name
            if original.exists() and original not in originals:
                originals.add(original)
                binaries.append(copy(original, folder / name))
                system.trim(binaries[-1])
    return originals


def _add_models(folder: Path) -> list[Path]:
    manifests = [ROOT / "models" / model / "manifest.json" for model in MODELS]
    for manifest in manifests:
        cards = [path.name for pattern in ("README.md", "SOURCES.*") for path in manifest.parent.glob(pattern)]
        for name in [manifest.name, *json.loads(manifest.read_text(encoding="utf-8"))["files"], *cards]:
            copy(manifest.with_name(name), folder / manifest.parent.name / name)
    return manifests


def write(system: System, build: Build, folder: Path, licence_folder: Path, with_cuda: bool) -> None:
    """It holds no links, which wheels and zips cannot."""
    # An earlier installation may have had another ONNX Runtime.
    for name in [pair[1] for pair in system.cuda_runtime]:
        (folder / system.runtimes / name).unlink(missing_ok=True)
    licences = Licences(licence_folder)
    programs = [name + system.executable_suffix for name in PROGRAMS]
    binaries = [copy(build.folder / name, folder / name) for name in [system.library, *programs]]
    system.detach(folder / programs[-1])
    from_conda = set()
    if with_cuda:
        binaries += cuda.install(system, folder / system.runtimes, licences)
    else:
        from_conda.add(runtime := ROOT / system.runtimes / system.onnx_runtime)
        binaries.append(copy(runtime, folder / system.runtimes / runtime.name))
    from_conda |= _add_runtimes(system, binaries, folder / system.linked)
    vacant(folder / "platform.txt").write_text(system.wheel_tag(binaries) + "\n")

    licences.add_conda_packages(from_conda)
    licences.add_models(_add_models(folder / "models"))
    licences.add_crates(build.crates)
    licences.finish()
