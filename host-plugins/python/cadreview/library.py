"""Finds libcadreview, declares its functions, and keeps its contexts between jobs."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import CFUNCTYPE, c_char_p, c_double, c_int, c_uint32, c_void_p
from functools import cache
from pathlib import Path

from .errors import EngineError

ABI_VERSION = 1
FILE_NAME = {"win32": "cadreview.dll", "darwin": "libcadreview.dylib"}.get(sys.platform, "libcadreview.so")

OnProgress = CFUNCTYPE(None, c_void_p, c_double, c_char_p)
OnLog = CFUNCTYPE(None, c_void_p, c_int, c_char_p)
OnRebuild = CFUNCTYPE(c_void_p, c_void_p, c_char_p)

_SIGNATURES = {
    "context_new": (c_void_p, []),
    "context_free": (None, [c_void_p]),
    "job_new": (c_void_p, [c_char_p]),
    "job_on_progress": (None, [c_void_p, OnProgress, c_void_p]),
    "job_on_log": (None, [c_void_p, c_uint32, OnLog, c_void_p]),
    "job_on_rebuild": (None, [c_void_p, OnRebuild, c_void_p]),
    "job_cancel": (None, [c_void_p]),
    "job_free": (None, [c_void_p]),
    "run": (c_void_p, [c_void_p, c_void_p]),
    "result_json": (c_char_p, [c_void_p]),
    "result_free": (None, [c_void_p]),
}

_PACKAGE = Path(__file__).resolve().parent

_chosen: Path | None = None
_idle: tuple[ctypes.CDLL, int] | None = None
_lock = threading.Lock()


def use_library(path: str | os.PathLike[str] | None) -> None:
    """Use this library file, or the one in this folder, from now on. `None` goes back to the usual one."""
    global _chosen
    _chosen = Path(path).absolute() if path else None


def library_path() -> Path:
    """The library in use: the chosen one, that of `CADREVIEW_LIBRARY`, the package's own, or its checkout's build."""
    place = Path(_chosen or os.environ.get("CADREVIEW_LIBRARY") or _usual_folder() / FILE_NAME)
    return (place / FILE_NAME if place.is_dir() else place).absolute()


def _checkout() -> Path | None:
    plugins = _PACKAGE.parent.parent
    return plugins.parent if plugins.name == "host-plugins" else None


def _usual_folder() -> Path:
    checkout = _checkout()
    return checkout / "target" / "release" if checkout else _PACKAGE / "bundled"


def _make_engines_executable(folder: Path) -> None:
    """Some unpackers drop that permission, among them Python's `zipfile`."""
    for engine in (folder / "cadreview-engine", folder / "cadreview-solids"):
        # If this fails, starting the engine says why.
        with suppress(OSError):
            mode = engine.stat().st_mode
            if not mode & 0o111:
                engine.chmod(mode | 0o111)


@cache
def _load(path: Path) -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(path))
        version = library.cadreview_abi_version()
        for name, (result, arguments) in _SIGNATURES.items():
            function = getattr(library, f"cadreview_{name}")
            function.restype, function.argtypes = result, arguments
    except (OSError, AttributeError) as cause:
        remedy = "Build it with ./run doctor" if _checkout() else "Install a package that was made for this system"
        advice = f"{remedy}, or give its folder in CADREVIEW_LIBRARY"
        raise EngineError(f"cannot load libcadreview: {cause}. {advice}") from None
    if version != ABI_VERSION:
        raise EngineError(f"{path} has ABI version {version}, and this package needs {ABI_VERSION}")
    _make_engines_executable(path.parent)
    return library


def load() -> ctypes.CDLL:
    return _load(library_path())


def _swap_idle(new: tuple[ctypes.CDLL, int] | None) -> tuple[ctypes.CDLL, int] | None:
    global _idle
    with _lock:
        old, _idle = _idle, new
    return old


def _free(held: tuple[ctypes.CDLL, int] | None) -> None:
    if held:
        held[0].cadreview_context_free(held[1])


def close() -> None:
    """Stop the engine that waits for the next job, and so give back its memory."""
    _free(_swap_idle(None))


@contextmanager
def context(library: ctypes.CDLL) -> Iterator[int]:
    """The waiting context, or a new one, so that jobs of different threads do not wait for each other."""
    held = _swap_idle(None)
    if not held or held[0] is not library:
        _free(held)
        held = (library, library.cadreview_context_new())
    try:
        yield held[1]
    finally:
        _free(_swap_idle(held))


def _forget() -> None:
    """A forked child must neither use nor free its parent's context."""
    global _idle, _lock
    _idle, _lock = None, threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)
