"""Gathers the licence of everything in a bundle."""

import hashlib
import json
import re
import tarfile
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tools import DOWNLOADS, ROOT, PackagingError, copy, run, vacant

NOTICE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice|ofl\b", re.IGNORECASE)
# Where conda installs the exceptions that go with the GPL and the LGPL.
EXCEPTION = re.compile(r"share/(doc|licenses)/.*EXCEPTION")


def is_acceptable(expression: str) -> bool:
    """Whether an SPDX expression leaves a choice that is not the GPL, or is the GPL with an exception."""
    choices = re.split(r" OR |/", expression, flags=re.IGNORECASE) if " AND " not in expression else [expression]
    return any(not re.search(r"\bA?GPL(?!\S* WITH )", choice) for choice in choices)


def _conda_texts(record: dict[str, Any]) -> Path:
    """They are not installed with a package, and conda's own cache of it may be gone."""
    folder = DOWNLOADS / "licences" / str(record["fn"])
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            package, unpacked = Path(scratch, "package"), Path(scratch, "unpacked")
            run("curl", "-fsSL", "--retry", "3", "-o", package, record["url"])
            if hashlib.sha256(package.read_bytes()).hexdigest() != record["sha256"]:
                raise PackagingError(f"{record['url']} is not the package that was installed")
            parts = [package]
            if record["fn"].endswith(".conda"):
                # The texts may be in either of its two archives.
                with zipfile.ZipFile(package) as outer:
                    parts = [Path(outer.extract(name, scratch)) for name in outer.namelist() if ".tar" in name]
            for part in parts:
                with tarfile.open(part) as archive:
                    archive.extractall(unpacked, (file for file in archive if file.name.startswith("info/licenses/")))
            (unpacked / "info/licenses").mkdir(parents=True, exist_ok=True)
            (unpacked / "info/licenses").move(folder)
    return folder


class Licences:
    def __init__(self, folder: Path) -> None:
        self._folder, self._rows = folder, list[str]()

    def add(self, name: str, expression: str, source: str, texts: dict[str, Path]) -> None:
        if not is_acceptable(expression):
            raise PackagingError(f"{name} is under {expression}, which a package must not contain")
        for place, text in texts.items():
            copy(text, self._folder / name / place)
        self._rows.append(f"| {name} | {expression} | {source} |\n")

    def add_crates(self, crates: list[dict[str, Any]]) -> None:
        for crate in crates:
            home = Path(crate["manifest_path"]).parent
            # Also those of the C code and the fonts inside a crate.
            found = [path for path in home.rglob("*") if NOTICE.search(path.name) and path.suffix != ".rs"]
            texts = {str(path.relative_to(home)): path for path in found if path.is_file()}
            source = ", ".join(filter(None, [crate["repository"], *crate["authors"]]))
            expression = crate["license"] or f"see {crate['license_file']}"
            self.add(f"crates/{crate['name']}-{crate['version']}", expression, source, texts)

    def add_conda_packages(self, files: set[Path]) -> None:
        """Those that installed any of these files."""
        native = ROOT / "native"
        unclaimed = {file.relative_to(native).as_posix().lower() for file in files}
        for path in sorted(native.glob("conda-meta/*.json")):
            record = json.loads(path.read_text(encoding="utf-8"))
            if not unclaimed.intersection(owned := [name.lower() for name in record["files"]]):
                continue
            unclaimed.difference_update(owned)
            texts = {Path(name).name: native / name for name in record["files"] if EXCEPTION.match(name)}
            if record["license"].startswith("GPL-3"):
                texts["GPL-3.0.txt"] = ROOT / "packaging/licences/GPL-3.0.txt"
            source = f"conda-forge's {record['name']}, build {record['build']}"
            self.add(path.stem.rsplit("-", 1)[0], record["license"], source, {".": _conda_texts(record), **texts})
        if unclaimed:
            raise PackagingError(f"the licence of {', '.join(sorted(unclaimed))} is not known")

    def add_models(self, manifests: list[Path]) -> None:
        for path in manifests:
            # Those without a licence of their own are the project's.
            if "licence" in (manifest := json.loads(path.read_text(encoding="utf-8"))):
                self.add(f"models/{path.parent.name}", manifest["licence"], manifest["name"], {})

    def finish(self) -> None:
        self.add("liberation-sans", "OFL-1.1", "The built-in font", {"LICENSE": ROOT / "core/geometry/fonts/LICENSE"})
        standard = Path(run("rustc", "--print", "sysroot").strip(), "share/doc/rust")
        notices = {path.name: path for path in standard.glob("COPYRIGHT-library*")}
        self.add("rust", "MIT OR Apache-2.0", "Rust's standard library", notices)
        for path in ROOT.glob("LICENSE-*"):
            copy(path, self._folder / path.name)
        preface = (ROOT / "packaging/licences/README.md").read_text(encoding="utf-8")
        vacant(self._folder / "README.md").write_text(preface + "".join(sorted(self._rows)), encoding="utf-8")
