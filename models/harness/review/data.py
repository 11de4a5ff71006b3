"""The samples that `cadreview review-dataset` writes: for each, a few tables with any number of rows."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

FORMAT = 1

# Each table padded with zeros, and as `NAME.mask` which of its rows are there.
type Batch = dict[str, Tensor]


class Samples:
    """Those in a folder that have all the named tables. The first table decides their length."""

    def __init__(self, folder: Path, names: list[str]) -> None:
        self.names = names
        self.rows: list[list[Tensor]] = []
        for file in sorted(folder.glob("*/samples.safetensors")):
            with safe_open(file, "pt") as tensors:
                self.about = json.loads(tensors.metadata()["cadreview"])
                if self.about["format"] > FORMAT:
                    raise SystemExit(f"{file} needs a newer harness")
                if set(names) <= set(tensors.keys()):
                    tables = [
                        tensors.get_tensor(n).clone().split(tensors.get_tensor(f"{n}.rows").tolist()) for n in names
                    ]
                    self.rows += [list(one) for one in zip(*tables, strict=True) if all(map(len, one))]
        if not self.rows:
            raise SystemExit(f"{folder} has no sample with {', '.join(names)}; give more programs")

    def width(self, name: str) -> int:
        return self.rows[0][self.names.index(name)].shape[1]

    def take(self, chosen: list[int]) -> Batch:
        batch = {}
        for n, name in enumerate(self.names):
            tables = [self.rows[one][n] for one in chosen]
            batch[name] = pad_sequence(tables, batch_first=True).float()
            lengths = torch.tensor([len(table) for table in tables])
            batch[f"{name}.mask"] = torch.arange(batch[name].shape[1]) < lengths[:, None]
        return batch

    def epoch(self, size: int) -> Iterator[Batch]:
        """In random order, with samples of about one length together so that little is padding."""
        lengths = torch.tensor([float(len(one[0])) for one in self.rows])
        batches = (lengths * (1 + 0.3 * torch.rand(len(lengths)))).argsort().split(size)
        for n in torch.randperm(len(batches)).tolist():
            yield self.take(batches[n].tolist())
