"""MiniLM, from the very ONNX file that inference runs."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import numpy_helper
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

FILE = Path(__file__).parents[1] / "text" / "model_quantized.onnx"
WIDTH = 384
LAYERS = 6
HEADS = 12
# About 7 GB.
REMEMBERED = 200_000


class Language(Protocol):
    def read(self, tokens: Tensor) -> Tensor:
        """A vector for each token. Token 0 pads, and the last column is not all padding on a CPU."""


def language_on(device: torch.device) -> Language:
    return Remembered() if device.type == "cpu" else Batched(device)


class Remembered:
    """On a CPU, reading a prompt costs more than learning from it."""

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(FILE, options, providers=["CPUExecutionProvider"])
        self.read_one = lru_cache(REMEMBERED)(self.run)

    def run(self, prompt: tuple[int, ...]) -> Tensor:
        ids = np.array([prompt])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return torch.from_numpy(self.session.run(None, inputs)[0][0]).half()

    def read(self, tokens: Tensor) -> Tensor:
        return pad_sequence([self.read_one(tuple(filter(None, row))) for row in tokens.tolist()], True).float()


class Batched:
    """The same weights in PyTorch, since a GPU cannot run the 8-bit operators."""

    def __init__(self, device: torch.device) -> None:
        graph = onnx.load(FILE).graph
        stored = {one.name: torch.tensor(numpy_helper.to_array(one)).float() for one in graph.initializer}

        def restored(name: str) -> Tensor:
            stem = name.removesuffix("_quantized")
            return (stored[name] - stored[f"{stem}_zero_point"]) * stored[f"{stem}_scale"]

        weights = {name: one for name, one in stored.items() if name.endswith(("weight", "bias"))}
        weights |= {
            name.removesuffix("_quantized"): restored(name) for name in stored if name.endswith("weight_quantized")
        }
        for node in graph.node:
            if node.op_type == "MatMulInteger":
                layer = ".".join(node.name.split("/")[1:-1])
                weights[f"{layer}.weight"] = restored(node.input[1]).T.contiguous()
        self.weights = {name: one.to(device) for name, one in weights.items()}

    def dense(self, x: Tensor, name: str) -> Tensor:
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (WIDTH,), weight, bias, 1e-12)

    def read(self, tokens: Tensor) -> Tensor:
        word, place, kind = (
            self.weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        x = self.norm(word[tokens] + place[: tokens.shape[1]] + kind[0], "embeddings")
        for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
            query, key, value = (
                self.dense(x, f"{layer}.attention.self.{name}").unflatten(-1, (HEADS, -1)).transpose(1, 2)
                for name in ("query", "key", "value")
            )
            mixed = functional.scaled_dot_product_attention(query, key, value, (tokens != 0)[:, None, None])
            x = x + self.dense(mixed.transpose(1, 2).flatten(2), f"{layer}.attention.output.dense")
            x = self.norm(x, f"{layer}.attention.output")
            inner = functional.gelu(self.dense(x, f"{layer}.intermediate.dense"))
            x = self.norm(x + self.dense(inner, f"{layer}.output.dense"), f"{layer}.output")
        return x
