"""ONNX Runtime's CUDA build. Microsoft's wheel has it for CUDA 13, and holds none of NVIDIA's libraries."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from licences import Licences
from systems import System
from tools import DOWNLOADS, PackagingError, copy, run

VERSION = "1.32.0"


def _fetched() -> Path:
    folder = DOWNLOADS / f"onnxruntime-gpu-{VERSION}"
    if not folder.exists():
        DOWNLOADS.mkdir(exist_ok=True)
        with TemporaryDirectory(dir=DOWNLOADS) as scratch:
            # Its libraries use no Python, and the newest Python may have no wheel yet.
            options = ["--no-deps", "--no-compile", "--python-version=3.13", "--root-user-action=ignore"]
            run(sys.executable, "-Im", "pip", "install", *options, "--target", scratch, f"onnxruntime-gpu=={VERSION}")
            Path(scratch, "onnxruntime").move(folder)
    return folder


def install(system: System, folder: Path, licences: Licences) -> list[Path]:
    if not system.cuda_runtime:
        raise PackagingError(f"there is no CUDA for {system.name}")
    package = _fetched()
    texts = {name: package / name for name in ("LICENSE", "ThirdPartyNotices.txt")}
    licences.add(f"onnxruntime-gpu-{VERSION}", "MIT", "Microsoft's wheel of that name", texts)
    return [copy(next(package.glob(f"capi/{pattern}")), folder / name) for pattern, name in system.cuda_runtime]
