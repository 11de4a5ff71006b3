"""How well the network predicts the clean sample from a noisy one."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from .data import Batch
from .language import Language
from .layout import Layout

TERMS = ("choices", "measures", "pointers", "envelope")
CONDITION = ("tokens", "faces", "values", "sources", "positions")
# Encoding a condition costs more than denoising, so each is used at several levels of noise.
LEVELS = 3
BLUR = 0.6


def condition_of(batch: Batch, language: Language) -> list[Tensor]:
    with torch.no_grad():
        return [language.read(batch["tokens"]), *(batch[name] for name in CONDITION)]


def losses(network: nn.Module, language: Language, layout: Layout, batch: Batch) -> Tensor:
    """One for each of TERMS."""
    clean = batch["state"][:, None]
    device, count = clean.device, len(clean)
    level = (torch.arange(LEVELS, device=device) + torch.rand(count, LEVELS, device=device)) / LEVELS
    # At low noise the state gives the answer away, and little is learnt about the prompt.
    level = (1.05 * level**0.6).clamp(max=1)
    signal, noise = (weight[..., None, None] for weight in layout.mix(level))
    noisy = signal * clean + noise * torch.randn(count, LEVELS, *clean.shape[2:], device=device)
    choices, histograms, pointers, extras = layout.split(network(condition_of(batch, language), noisy, level).float())

    made = (clean[..., : layout.choices] > 0).float().expand_as(choices)
    wrong = functional.binary_cross_entropy_with_logits(choices, made, reduction="none")
    columns = list(wrong.unbind(-1))
    for start, length in layout.one_of:
        run = slice(start, start + length)
        columns[run] = (-made[..., run] * choices[..., run].log_softmax(-1)).unbind(-1)
    choice_loss = 2 * columns[0] + made[..., 0] * torch.stack(columns[1:], -1).sum(-1)

    bits = batch["pointers"][:, None]
    used = bits != 0
    step = 2 * layout.range / (layout.bins - 1)
    centres = torch.linspace(-layout.range, layout.range, layout.bins, device=device)
    wanted = (-0.5 * ((centres - clean[..., layout.choices :, None]) / (BLUR * step)) ** 2).softmax(-1)
    measure_loss = (wanted * ((wanted + 1e-12).log() - histograms.log_softmax(-1))).sum(-1) * used

    # Any of the equal values is right.
    right = (bits[..., None] >> torch.arange(pointers.shape[-1], device=device)) & 1 == 1
    pointer_loss = -pointers.log_softmax(-1).masked_fill(~right, -1e4).logsumexp(-1) * used
    extra = batch["extras"][:, None, ..., None].expand(-1, LEVELS, -1, -1, -1)
    extra_loss = -extras.log_softmax(-1).gather(-1, extra)[..., 0] * used[..., :3]

    by_slot = [0.5 * measure_loss.sum(-1), pointer_loss.sum(-1) + extra_loss.sum(-1)]
    features = [term[:, :, 1:].sum(-1).mean() for term in (choice_loss, *by_slot)]
    return torch.stack([*features, 3 * (by_slot[0] + by_slot[1])[:, :, 0].mean()])
