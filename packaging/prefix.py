"""An installation in the usual folders, for shells, compilers and CMake."""

from pathlib import Path

import bundle
from rust import Build
from systems import System
from tools import ROOT, VERSION, copy, vacant

LICENCES = "share/licenses/cadreview"


def install(system: System, build: Build, prefix: Path, with_cuda: bool) -> None:
    bundle.write(system, build, prefix / system.bundle, prefix / LICENCES, with_cuda)
    system.expose(prefix, build.folder)
    copy(ROOT / "include", prefix / "include")
    for pattern, folder in (("*.cmake", "lib/cmake/cadreview"), ("*.pc", "lib/pkgconfig")):
        for path in (ROOT / "cmake").glob(pattern):
            vacant(prefix / folder / path.name).write_text(path.read_text().replace("@VERSION@", VERSION))
    for name in ("README.md", "CHANGELOG.md", "docs", "examples"):
        copy(ROOT / name, prefix / "share/doc/cadreview" / name)
    copy(ROOT / "host-plugins/openscad", prefix / "share/openscad/libraries")
