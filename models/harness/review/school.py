"""Runs one stage of training, and keeps its result so that a second run or an ablation need not repeat it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn

from ..muon import Muon
from ..train import rate
from .data import Batch, Samples

# Gives `loss`, and any other figures.
type Measure = Callable[[Batch], dict[str, Tensor]]


@dataclass
class School:
    folder: Path
    device: torch.device
    seed: int
    # Of each stage's usual number of epochs.
    effort: float
    # By stage, on objects that were held out.
    figures: dict[str, dict[str, float]] = field(default_factory=dict)

    def measured(self, measure: Measure, batch: Batch) -> dict[str, Tensor]:
        with self.device:
            return measure({name: table.to(self.device) for name, table in batch.items()})

    def examine(self, network: nn.Module, measure: Measure, samples: Samples) -> dict[str, float]:
        network.eval()
        torch.manual_seed(0)
        with torch.no_grad():
            found = [self.measured(measure, batch) for batch in samples.epoch(64)]
        return {name: round(float(torch.stack([one[name] for one in found]).nanmean()), 4) for name in found[0]}

    def teach(
        self,
        stage: str,
        network: nn.Module,
        measure: Measure,
        data: tuple[Samples, Samples],
        epochs: int,
        peak: float = 3e-3,
        size: int = 32,
    ) -> None:
        """`stage` must name all that the network has been through."""
        (samples, held_out), file = data, self.folder / f"{stage}.pt"
        network.to(self.device)
        inner = [one for name, one in network.named_parameters() if one.ndim == 2 and name.startswith("transformer")]
        rest = [one for one in network.parameters() if not any(one is other for other in inner)]
        steppers: list[torch.optim.Optimizer] = [torch.optim.AdamW(rest, peak, weight_decay=0.05, fused=True)]
        steppers += [Muon(inner, peak)] if inner else []
        epochs, first = math.ceil(epochs * self.effort), 0
        if file.exists():
            saved = torch.load(file, map_location=self.device)
            network.load_state_dict(saved["network"])
            for stepper, state in zip(steppers, saved["optimisers"], strict=True):
                stepper.load_state_dict(state)
            first, self.figures[stage] = saved["epochs"], saved["figures"]
        steps = math.ceil(len(samples.rows) / size)
        for epoch in range(first, epochs):
            torch.manual_seed(self.seed * 1000 + epoch)
            network.train()
            for step, batch in enumerate(samples.epoch(size)):
                network.zero_grad(set_to_none=False)
                torch.autograd.backward(self.measured(measure, batch)["loss"])
                nn.utils.clip_grad_norm_(network.parameters(), 2.0)
                for stepper in steppers:
                    for group in stepper.param_groups:
                        group["lr"] = peak * rate((epoch + step / steps) / epochs)
                    stepper.step()
            figures = {"samples": len(samples.rows), "epochs": epoch + 1} | self.examine(network, measure, held_out)
            print(f"{stage}:", *(f"{name} {value};" for name, value in figures.items()), flush=True)
            self.figures[stage] = figures
            states = [stepper.state_dict() for stepper in steppers]
            saved = {"network": network.state_dict(), "optimisers": states, "epochs": epoch + 1, "figures": figures}
            self.folder.mkdir(parents=True, exist_ok=True)
            torch.save(saved, file.with_suffix(".new"))
            file.with_suffix(".new").replace(file)
        network.eval()
