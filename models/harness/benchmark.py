"""Times a plain DDPM loop in PyTorch beside `cadreview`'s sampling, with the same network and number of samples.

It prints seconds as JSON. `seconds` itself is for DDPM's usual 1,000 steps.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor

from .__main__ import COMMAND
from .data import Batch, Samples
from .language import Batched
from .layout import Layout
from .loss import condition_of
from .network import SIZES, Network

# Those of `Settings` in core/knit.
SAMPLES = 96
STEPS = 10
CASES = 7


def clean_sample(layout: Layout, output: Tensor) -> Tensor:
    choices, histograms, _, _ = layout.split(output)
    centres = torch.linspace(-layout.range, layout.range, layout.bins)
    return torch.cat([2 * choices.sigmoid() - 1, histograms.softmax(-1) @ centres], -1)


@torch.inference_mode()
def seconds(network: Network, language: Batched, batch: Batch, steps: int) -> float:
    """The prompt and the part are encoded once. Nothing is decoded, guided or ranked."""
    started, layout = time.perf_counter(), network.denoiser.layout
    memory = network.encoder(*condition_of(batch, language))
    state, levels = torch.randn(1, SAMPLES, layout.slots, layout.width), torch.linspace(1, 0, steps + 1)
    for level, lower in pairwise(levels):
        clean = clean_sample(layout, network.denoiser(state, level.view(1, 1), *memory))
        (signal, noise), (next_signal, next_noise) = layout.mix(level), layout.mix(lower)
        kept = next_noise / next_signal * signal / noise
        mixed = kept * (state - signal * clean) / noise + (1 - kept**2).sqrt() * torch.randn_like(state)
        state = next_signal * clean + next_noise * mixed
    return time.perf_counter() - started


def cadreview(*arguments: object) -> dict[str, float]:
    answer: dict[str, float] = json.loads(subprocess.check_output([COMMAND, "--json", *map(str, arguments)]))
    return answer


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    cpu = torch.device("cpu")
    size = json.loads((Path(__file__).parents[1] / "knit/manifest.json").read_text())["training"]["size"]
    with tempfile.TemporaryDirectory() as folder:
        cadreview("dataset", "-o", folder, "--generate", 1, "--pairs", CASES)
        evaluate = ["evaluate", Path(folder, "pairs"), "--device", "cpu"]
        figures = {"cadreview": cadreview(*evaluate)["sampling_seconds"]}
        samples = Samples(Path(folder, "validation"), cpu)
    # The time does not depend on the weights.
    network, language = Network(samples.layout, SIZES[size]).eval(), Batched(cpu)
    for name, steps, cases in (("same_steps", STEPS, CASES), ("seconds", 1000, 1)):
        times = [seconds(network, language, samples.take(torch.tensor([row])), steps) for row in range(cases)]
        figures[name] = statistics.median(times)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
