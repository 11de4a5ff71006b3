"""Reads the samples that `cadreview dataset` writes."""

from __future__ import annotations

import json
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor

from .layout import Layout

Batch = dict[str, Tensor]
FORMAT = 1
REAL_SHARE = 0.08
# A few real pairs must not be learnt by heart.
MOST_REAL_WEIGHT = 8


def layout_of(file: Path) -> Layout:
    with safe_open(file, "pt") as opened:
        about = json.loads(opened.metadata()["cadreview"])
    if about["format"] > FORMAT:
        raise SystemExit(f"{file} has format {about['format']}, and needs a newer harness")
    return Layout(**about["layout"])


class Samples:
    """One split, held on the device, with the real samples last."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        files = sorted(folder.glob("*.safetensors"))
        if not files:
            raise SystemExit(f"{folder} holds no samples")
        self.layout = layout_of(files[0])
        if other := next((file for file in files if layout_of(file) != self.layout), None):
            raise SystemExit(f"{other} and {files[0]} come from different versions of the encoding")
        loaded = [load_file(file, str(device)) for file in files]
        sizes = [len(columns["state"]) for columns in loaded]
        self.count = sum(sizes)
        self.real = sum(size for size, file in zip(sizes, files, strict=True) if file.name.startswith("real"))
        self.columns = {name: torch.cat([columns.pop(name) for columns in loaded]) for name in list(loaded[0])}

    def take(self, rows: Tensor) -> Batch:
        chosen = {name: column[rows.to(column.device)] for name, column in self.columns.items()}
        if not chosen["tokens"].is_cuda:
            chosen["tokens"] = chosen["tokens"][:, : chosen["tokens"].count_nonzero(1).max()]
        return {
            name: column.float() if column.is_floating_point() else column.long() for name, column in chosen.items()
        }

    def draw(self, size: int) -> Batch:
        device = self.columns["state"].device
        share = min(REAL_SHARE, MOST_REAL_WEIGHT * self.real / self.count)
        # A CPU pays for padding, so it takes prompts of about one length from a larger draw.
        groups = 1 if device.type == "cuda" else 8
        real = self.count - 1 - torch.randint(max(self.real, 1), (groups * size,), device=device)
        anything = torch.randint(self.count, real.shape, device=device)
        rows = torch.where(torch.rand(real.shape, device=device) < share, real, anything)
        by_length = rows[self.columns["tokens"][rows].count_nonzero(1).argsort(stable=True)]
        batch = self.take(by_length.split(size)[torch.randint(groups, ())])
        if groups > 1:
            most = batch["sources"].count_nonzero(1).max()
            batch |= {name: batch[name][:, :most] for name in ("values", "sources", "positions")}
        return batch
