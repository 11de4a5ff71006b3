"""The four packages, each made from one installed prefix."""

import os
import platform
import tarfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.wheel import WheelBuilder

from prefix import LICENCES
from systems import System
from tools import ROOT, VERSION, copy

# For each name in an archive, the file or folder that it comes from.
Contents = dict[str, Path]

PLUGINS = ROOT / "host-plugins"
# Higher levels take several times as long, to save a few percent.
COMPRESSION = 3


def _files(contents: Contents) -> Iterator[tuple[str, Path]]:
    for name, source in contents.items():
        if source.is_dir():
            children = [child for child in sorted(source.iterdir()) if child.name != "__pycache__"]
            yield from _files({f"{name}/{child.name}": child for child in children})
        else:
            yield name, source


def _anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def _pack(path: Path, contents: Contents) -> None:
    if path.suffix == ".zip":
        with zipfile.ZipFile(
            path, "w", zipfile.ZIP_DEFLATED, compresslevel=COMPRESSION, strict_timestamps=False
        ) as zipped:
            for name, source in _files(contents):
                zipped.write(source, name)
    else:
        with tarfile.open(path, "w:gz", compresslevel=COMPRESSION) as tarred:
            for name, source in _files(contents):
                tarred.add(source, name, filter=_anonymous)


def _freecad(bundle: Path) -> Contents:
    return {
        **{f"CadReview/{name}": PLUGINS / "freecad" / name for name in ("package.xml", "freecad")},
        "CadReview/python/cadreview": PLUGINS / "python/cadreview",
        "CadReview/python/cadreview/bundled": bundle,
    }


def _rhino(bundle: Path) -> Contents:
    project = ("rhino/CadReview.rhproj", "rhino/commands", "rhino/cadreview_rhino", "python/cadreview")
    return {
        **{f"CadReview/{name}": PLUGINS / name for name in project},
        "CadReview/yak/manifest.yml": PLUGINS / "rhino/manifest.yml",
        "CadReview/yak/shared": bundle,
        "CadReview/README.md": ROOT / "docs/rhino.md",
    }


def _wheel(bundle: Path, folder: Path) -> None:
    os.environ["CADREVIEW_BUNDLE"] = str(bundle)
    list(WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"]))


def write(system: System, prefix: Path, folder: Path, with_cuda: bool) -> list[Path]:
    """Each appears in the folder whole or not at all."""
    release = f"{VERSION}-{system.name}-{platform.machine().lower()}{'-cuda' if with_cuda else ''}"
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        bundle, made = copy(prefix / system.bundle, Path(scratch, "bundle")), Path(scratch, "made")
        copy(prefix / LICENCES, bundle / "licences")
        made.mkdir()
        archives = {
            f"cadreview-{release}{system.archive_suffix}": {f"cadreview-{VERSION}": prefix},
            f"cadreview-freecad-{release}.zip": _freecad(bundle),
            f"cadreview-rhino-{release}.zip": _rhino(bundle),
        }
        with ThreadPoolExecutor() as pool:
            jobs = [pool.submit(_pack, made / name, contents) for name, contents in archives.items()]
            _wheel(bundle, made)
        for job in jobs:
            job.result()
        return [path.move_into(folder) for path in sorted(made.iterdir())]
