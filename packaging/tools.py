"""Running programs and copying files."""

import shutil
import subprocess
from pathlib import Path

import tomllib

ROOT = Path(__file__).resolve().parent.parent
VERSION: str = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
# What is fetched once and kept. It goes whenever ./setup renews the tools.
DOWNLOADS = ROOT / "packaging/env/downloads"


class PackagingError(Exception):
    pass


def run(*command: str | Path) -> str:
    """Gives its output. Its messages go to the user."""
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def vacant(path: Path) -> Path:
    """Makes room for a new file. Writing over the old one would crash a program that has it loaded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    return path


def copy(source: Path, target: Path) -> Path:
    """Copies a file or a folder, following links and leaving out caches."""
    if source.is_file():
        return Path(shutil.copy(source, vacant(target)))
    for child in source.iterdir():
        if child.name != "__pycache__" and not child.name.startswith("."):
            copy(child, target / child.name)
    return target
