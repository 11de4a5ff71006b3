"""The transformer that the feedback generator and the code editor share."""

from __future__ import annotations

from torch import Tensor, nn
from torch.nn import functional

WIDTH = 64
HEADS = 4
HIDDEN = -1e4


def perceptron(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, outputs))


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.out = nn.Linear(WIDTH, WIDTH)
        self.feed = nn.Sequential(nn.LayerNorm(WIDTH), perceptron(WIDTH, WIDTH))

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        query, key, value = (part.unflatten(-1, (HEADS, -1)).transpose(1, 2) for part in self.project(x).chunk(3, -1))
        x = x + self.out(functional.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2))
        changed: Tensor = x + self.feed(x)
        return changed


class Transformer(nn.Module):
    def __init__(self, depth: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer() for _ in range(depth))
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        bias = HIDDEN * (1 - mask.float())[:, None, None]
        for layer in self.layers:
            x = layer(x, bias)
        normed: Tensor = self.norm(x)
        return normed
