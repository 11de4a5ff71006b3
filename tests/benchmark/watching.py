"""The time from a save to its review in `cadreview watch`."""

from __future__ import annotations

import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from .places import COMMAND


def reviews(texts: list[str], references: list[str]) -> Iterator[tuple[float, str]]:
    """Saves each text in turn, and gives the seconds until its verdict. The first includes the start."""
    model = Path("watched.scad")
    model.write_text(texts[0])
    started = time.perf_counter()
    command = [str(COMMAND), "watch", "--json", str(model), *references]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as watch:
        try:
            for following in [*texts[1:], None]:
                result = next(iter(watch.stdout or []))
                yield time.perf_counter() - started, json.loads(result)["verdict"]
                if following is not None:
                    time.sleep(0.3)
                    started = time.perf_counter()
                    model.write_text(following)
        finally:
            watch.terminate()
