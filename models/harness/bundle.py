"""Writes networks as a bundle: ONNX files, a manifest with their hashes, and a model card."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from .loss import CONDITION
from .network import Network

FORMAT = 1
MEMORY = ["memory", "bias", "targets", "summary"]
HALVED_FROM = 1000
TOLERANCE = 2e-3


def halve(model: onnx.ModelProto) -> None:
    """Stores large weights in 16 bits. ONNX Runtime folds the casts when it loads them."""
    for weight in model.graph.initializer:
        values = numpy_helper.to_array(weight)
        if values.dtype == np.float32 and values.size >= HALVED_FROM:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=TensorProto.FLOAT))


def export(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], free: list[str], file: Path) -> None:
    shapes = tuple({1: torch.export.Dim.DYNAMIC} if name in free else {} for name in inputs)
    program = torch.onnx.export(
        module,
        tuple(inputs.values()),
        input_names=list(inputs),
        output_names=outputs,
        dynamic_shapes=shapes,
        opset_version=18,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    # The exporter notes source paths and shapes on everything.
    for part in (model.graph, *model.graph.node, *model.graph.input, *model.graph.output, *model.graph.initializer):
        del part.metadata_props[:]
    del model.graph.value_info[:]
    halve(model)
    onnx.save(model, file)


def disagreement(module: nn.Module, inputs: dict[str, Tensor], file: Path) -> float:
    theirs = onnxruntime.InferenceSession(file, providers=["CPUExecutionProvider"]).run(
        None, {name: x.numpy() for name, x in inputs.items()}
    )
    ours = module(*inputs.values())
    pairs = zip(ours if isinstance(ours, tuple) else [ours], theirs, strict=True)
    return max(float(((a - torch.from_numpy(b)).abs() / (1 + a.abs())).max()) for a, b in pairs)


def check(worst: float) -> None:
    if not worst < TOLERANCE:
        raise SystemExit(f"ONNX and PyTorch differ by {worst}")


def in_halves[M: nn.Module](network: M) -> M:
    """With its weights rounded as they are stored."""
    for weight in network.cpu().eval().parameters():
        weight.copy_(weight.half())
    return network


def describe(files: list[Path], encoding: int, facts: dict[str, Any], card: Path) -> None:
    """Writes the manifest and the model card beside the files."""
    hashes = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    manifest = {"format": FORMAT, "encoding": encoding, "files": hashes, "training": facts}
    files[0].with_name("manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")
    rows = "\n".join(f"| {name.replace('_', ' ')} | {value} |" for name, value in facts.items())
    files[0].with_name("README.md").write_text(card.read_text().replace("FACTS", rows))


def example(
    network: Network, condition: list[Tensor], row: int, samples: int
) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """The inputs of the encoder and of the denoiser, unpadded as inference gives them."""
    given = {name: x[row : row + 1] for name, x in zip(("words", *CONDITION), condition, strict=True)}
    length = int(given["tokens"].count_nonzero())
    given |= {name: given[name][:, :length].clone() for name in ("words", "tokens")}
    layout = network.denoiser.layout
    noisy = {"state": torch.randn(1, samples, layout.slots, layout.width), "level": torch.rand(1, 1)}
    return given, noisy | dict(zip(MEMORY, network.encoder(*given.values()), strict=True))


@torch.no_grad()
def write(network: Network, condition: list[Tensor], facts: dict[str, Any], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    network = in_halves(network)
    given, noisy = example(network, condition, 0, 3)
    encoder, denoiser = folder / "encoder.onnx", folder / "denoiser.onnx"
    export(network.encoder, given, MEMORY, ["words", "tokens"], encoder)
    export(network.denoiser, noisy, ["output"], ["state", "memory", "bias"], denoiser)
    checks = [example(network, condition, row, row + 1) for row in range(len(condition[0]))]
    worst = max(
        max(disagreement(network.encoder, a, encoder), disagreement(network.denoiser, b, denoiser)) for a, b in checks
    )
    check(worst)
    facts = facts | {
        "parameters": sum(one.numel() for one in network.parameters()),
        "onnx_disagreement": float(f"{worst:.2g}"),
    }
    describe([encoder, denoiser], network.denoiser.layout.version, facts, Path(__file__).with_name("card.md"))
