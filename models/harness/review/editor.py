"""The code editor: fills in a masked part's form and its six 8-bit values."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from .data import Batch
from .layers import HIDDEN, WIDTH, Transformer, perceptron

TABLES = ["parts", "profiles", "solution"]
LEVELS = 256
FORMS = 8
# A part's row: six values, its form, whether it is masked, whether it is there, its place in the order, and then
# what the references say.
FORM = slice(6, 6 + FORMS)
MASKED, PRESENT, ORDER = 14, 15, 16
EVIDENCE, FAULT = slice(17, 19), slice(21, 29)
CHANNELS = 8
MASKED_SHARE = 0.3


def blurred(shares: Tensor) -> Tensor:
    """Equal values may be rounded to neighbouring levels."""
    padded = functional.pad(shares, (1, 1))
    return 0.7 * shares + 0.15 * (padded[..., 2:] + padded[..., :-2])


class Editor(nn.Module):
    """A value is that of another part's face, or of its mirror image, or else lies where the references show lines."""

    def __init__(self, part: int, profile: int) -> None:
        super().__init__()
        self.part, self.summary = perceptron(part + 15, WIDTH), nn.Linear(6 * profile, WIDTH)
        self.transformer = Transformer(2)
        self.form = nn.Linear(WIDTH, FORMS)
        self.evidence = nn.Sequential(nn.Conv1d(profile, CHANNELS, 5, padding=2), nn.ReLU())
        # For each of six values: two mixes of the evidence, and a shift, a sharpness and a gate.
        self.ask = perceptron(WIDTH, 6 * (2 * CHANNELS + 3))
        # For each of six values: a part's low and high face, and their mirror images.
        self.point = perceptron(2 * WIDTH, 6 * 4)

    def fill(self, parts: Tensor, profiles: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of the form, and log-probabilities by axis, end and level."""
        levels = torch.arange(LEVELS, device=parts.device).float()
        values, profiles = parts[..., :6], profiles.unflatten(1, (3, LEVELS))
        present = parts[..., PRESENT, None]
        places = (values / 127.5 - 1) * present
        sizes = ((values[..., 1::2] - values[..., ::2]).clamp(min=0) / 64).sqrt()
        x = self.part(torch.cat([2 * places, sizes, (6 * places).sin(), (6 * places).cos(), parts[..., 6:]], -1))
        weights = profiles.square()
        middles = torch.einsum("balc,l->bac", weights, levels / 64 - 2)
        x = x + self.summary(torch.cat([middles, weights.amax(2)], -1).flatten(1))[:, None] * parts[..., MASKED, None]
        x = self.transformer(x, mask)
        asked = self.ask(x[:, 0]).unflatten(-1, (3, 2, -1))
        shift, sharpness, gate = asked[..., :1], asked[..., 1:2], asked[..., 2:3]
        evidence = self.evidence(profiles.flatten(0, 1).mT).unflatten(0, (-1, 3))
        near, telling = asked[..., 3 : 3 + CHANNELS] @ evidence, asked[..., 3 + CHANNELS :] @ evidence
        old = 127.5 * (1 + places[:, 0].unflatten(-1, (3, 2, 1)))
        free = (3 * near - (levels - old - 30 * shift).abs() * functional.softplus(sharpness - 2)).softmax(-1)

        faces = values.unflatten(-1, (3, 2)).transpose(1, 2)
        faces = torch.cat([faces, LEVELS - 1 - faces], -1).flatten(2)
        pointers = self.point(torch.cat([x, x[:, :1] + 0 * x], -1)) + HIDDEN * (1 - mask[..., None] * present)
        pointers = pointers.unflatten(-1, (3, 2, 4)).permute(0, 2, 3, 1, 4).flatten(3).softmax(-1)
        pointed = torch.zeros_like(free).scatter_add(-1, faces[:, :, None].expand(-1, -1, 2, -1).long(), pointers)
        pointed = ((blurred(pointed) + 1e-6).log() + 3 * telling).softmax(-1)
        return self.form(x[:, 0]), (torch.lerp(free, pointed, gate.sigmoid()) + 1e-7).log()

    def forward(self, parts: Tensor, profiles: Tensor) -> tuple[Tensor, Tensor]:
        return self.fill(parts, profiles, torch.ones_like(parts[..., 0]))


def masked(batch: Batch) -> Batch:
    """The SGO task: with no references, 30% of the parts are hidden, and one of them is asked for."""
    parts, there = batch["parts"].clone(), batch["parts.mask"].clone()
    there[:, 0] = False
    draw = torch.where(there, torch.rand(there.shape), 2.0)
    rows, asked = torch.arange(len(parts)), draw.argmin(1)
    wanted = parts[rows, asked]
    kept = there & (draw > MASKED_SHARE)
    kept[rows, asked], kept[:, 0] = False, True
    parts[..., EVIDENCE] = parts[..., FAULT] = parts[:, 0, :ORDER] = 0
    parts[:, 0, MASKED], parts[:, 0, ORDER] = 1, wanted[:, ORDER]
    solution = torch.cat([wanted[:, :6], wanted[:, FORM].argmax(-1, keepdim=True)], -1)[:, None]
    return {"parts": parts, "parts.mask": kept, "profiles": 0 * batch["profiles"], "solution": solution}


def completion(editor: Editor, batch: Batch, numeric_weight: float) -> dict[str, Tensor]:
    forms, values = editor.fill(batch["parts"], batch["profiles"], batch["parts.mask"].float())
    wanted, form = batch["solution"][:, 0, :6].unflatten(-1, (3, 2)).long(), batch["solution"][:, 0, 6].long()
    numbers = -(values * blurred(functional.one_hot(wanted, LEVELS).float())).sum(-1)
    misses = (values.argmax(-1) - wanted).abs().flatten(1)
    return {
        "loss": (functional.cross_entropy(forms, form) + numeric_weight * numbers.sum((1, 2)).mean()) / 7,
        "form": (forms.argmax(-1) == form).float().mean(),
        "value_within_2_levels": (misses <= 2).float().mean(),
        "box_within_4_levels": (misses.amax(1) <= 4).float().mean(),
    }
