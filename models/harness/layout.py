"""The shapes of the network's input and output, which the Rust core defines and writes into every dataset."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Layout:
    version: int
    slots: int
    faces: int
    face_width: int
    values: int
    value_width: int
    sources: int
    choices: int
    one_of: list[list[int]]
    measures: int
    bins: int
    range: float
    noise: list[float]

    @property
    def width(self) -> int:
        return self.choices + self.measures

    def mix(self, level: Tensor) -> tuple[Tensor, Tensor]:
        """The weights of the signal and of the noise, at levels from 0 to 1."""
        most, least = self.noise
        ratio = least * torch.pow(most / least, level)
        signal = torch.rsqrt(1 + ratio**2)
        return signal, ratio * signal

    def split(self, output: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The logits of the choices, the histograms, the pointers and the extras, for any number of values."""
        values = (output.shape[-1] - self.choices - self.measures * (self.bins + 2) - 3) // (self.measures + 6)
        widths = [self.measures * self.bins, self.measures * (2 + values), 3 * (1 + 2 * values)]
        choices, histograms, pointers, extras = torch.split(output, [self.choices, *widths], -1)
        rows = (self.measures, -1)
        return choices, histograms.unflatten(-1, rows), pointers.unflatten(-1, rows), extras.unflatten(-1, (3, -1))
