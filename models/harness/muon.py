"""The Muon optimiser of Jordan and others (2024)."""

from __future__ import annotations

from typing import Any

import torch
from torch import nn


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised by Newton-Schulz steps. Unlike PyTorch's, it batches matrices of one shape."""

    def __init__(self, matrices: list[nn.Parameter], lr: float) -> None:
        shapes = sorted({tuple(one.shape) for one in matrices})
        super().__init__([{"params": [one for one in matrices if one.shape == shape]} for shape in shapes], {"lr": lr})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            matrices = group["params"]
            gradient = torch.stack([one.grad for one in matrices])
            momentum = self.state[matrices[0]].setdefault("momentum", torch.zeros_like(gradient)).lerp_(gradient, 0.05)
            x = gradient.lerp(momentum, 0.95)
            tall = x.shape[1] > x.shape[2]
            x = (x.mT if tall else x) / (torch.linalg.matrix_norm(x, keepdim=True) + 1e-12)
            x = x.to(torch.bfloat16 if x.is_cuda else x.dtype)
            for _ in range(5):
                square = x @ x.mT
                x = torch.baddbmm(x, torch.baddbmm(square, square, square, beta=-4.775, alpha=2.0315), x, beta=3.4445)
            update = (x.mT if tall else x).float().contiguous()
            torch._foreach_mul_(matrices, 1 - 0.05 * group["lr"])
            torch._foreach_add_(matrices, update.unbind(), alpha=-0.2 * max(x.shape[1:]) ** 0.5 * group["lr"])
