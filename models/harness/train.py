"""The training loop: seeded, checkpointed, on one process or under torchrun."""

from __future__ import annotations

import copy
import time
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import torch
from matplotlib.figure import Figure
from torch import Tensor, distributed, nn

from .data import Batch, Samples
from .language import Language
from .loss import TERMS, losses
from .muon import Muon
from .network import Network

WARM_UP = 0.02
COOL_DOWN = 0.5
REPORTS = 40
VALIDATION_SAMPLES = 1000


@dataclass
class History:
    steps: list[int] = field(default_factory=list)
    curves: dict[str, list[list[float]]] = field(default_factory=dict)

    def plot(self, file: Path) -> None:
        figure = Figure(figsize=(13, 3.2), layout="constrained")
        for n, term in enumerate(TERMS):
            axes = figure.add_subplot(1, len(TERMS), n + 1, title=term, xlabel="step", yscale="log")
            for name, curve in self.curves.items():
                axes.plot(self.steps[-len(curve) :], [point[n] for point in curve], label=name)
        axes.legend()
        figure.savefig(file, dpi=80)


def rate(done: float) -> float:
    return min(0.02 + done / WARM_UP, 1.0, (1.01 - done) / COOL_DOWN)


def optimisers(network: Network, peak: float) -> list[torch.optim.Optimizer]:
    """Muon for the matrices inside the layers, where it learns in fewer steps, and AdamW for the rest."""
    inner = {
        name: one
        for name, one in network.named_parameters()
        if one.ndim == 2 and name.split(".")[1] in ("attention", "cross", "feed")
    }
    rest = [one for name, one in network.named_parameters() if name not in inner]
    return [Muon(list(inner.values()), peak), torch.optim.AdamW(rest, peak, (0.9, 0.98), weight_decay=0.01, fused=True)]


def validate(measure: Callable[[Batch], Tensor], samples: Samples, size: int) -> dict[str, list[float]]:
    generated = samples.count - samples.real
    spans = {"generated_held_out": (0, generated), "real_held_out": (generated, samples.count)}
    found = {}
    for name, (start, end) in spans.items():
        if end > start:
            rows = torch.linspace(start, end - 1, min(end - start, VALIDATION_SAMPLES, 4 * size)).long()
            torch.manual_seed(0)
            with torch.no_grad():
                found[name] = torch.stack([measure(samples.take(part)) for part in rows.split(size)]).mean(0).tolist()
    return found


def train(network: Network, samples: Samples, held_out: Samples, language: Language, args: Namespace) -> History:
    device = samples.columns["state"].device
    rank = distributed.get_rank() if distributed.is_initialized() else 0
    steppers, history, step, seconds = optimisers(network, args.rate), History(), 0, 0.0
    checkpoint = args.out / "checkpoint.pt"
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        network.load_state_dict(saved["network"])
        for stepper, state in zip(steppers, saved["optimisers"], strict=True):
            stepper.load_state_dict(state)
        history, step, seconds = History(**saved["history"]), saved["step"], saved["seconds"]
    shared = nn.parallel.DistributedDataParallel(network) if distributed.is_initialized() else network

    def measure(batch: Batch, module: nn.Module) -> Tensor:
        with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
            return losses(module, language, samples.layout, batch)

    def progress() -> float:
        return max(step / args.steps, seconds / (60 * args.minutes)) if args.steps else 1.0

    fast_measure = torch.compile(measure) if args.compile else measure
    recent: list[Tensor] = []
    while (done := progress()) < 1:
        started = time.monotonic()
        # Seeded by the step, so that a resumed run goes on as if it had never stopped.
        torch.manual_seed((args.seed * 1_000 + rank) * 10_000_000 + step)
        terms = fast_measure(samples.draw(args.batch), shared)
        torch.autograd.backward(terms.sum())
        nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        for stepper in steppers:
            for group in stepper.param_groups:
                group["lr"] = args.rate * rate(done)
            stepper.step()
        network.zero_grad()
        recent.append(terms.detach())
        step, seconds = step + 1, seconds + (time.monotonic() - started) * (step > 0)
        if rank == 0 and (int(progress() * REPORTS) > int(done * REPORTS) or progress() >= 1):
            frozen = copy.deepcopy(network).eval()
            found = {"training": torch.stack(recent).mean(0).tolist()}
            found |= validate(lambda batch, module=frozen: measure(batch, module), held_out, args.batch)  # type: ignore[misc]
            history.steps.append(step)
            for name, point in found.items():
                history.curves.setdefault(name, []).append(point)
            print(
                f"step {step}, {seconds:.0f} s:",
                *(f"{name} {sum(point):.2f};" for name, point in found.items()),
                flush=True,
            )
            states = [stepper.state_dict() for stepper in steppers]
            saved = {
                "network": network.state_dict(),
                "optimisers": states,
                "history": vars(history),
                "step": step,
                "seconds": seconds,
            }
            torch.save(saved, checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            recent = []
    return history
