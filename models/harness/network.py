"""The encoder of the condition, which runs once for a prompt, and the denoiser, which runs at every step."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import language
from .layout import Layout

HIDDEN = -1e4
POINTER_WIDTH = 32
OCTAVES = (1.5, 4.0, 11.0)


@dataclass(frozen=True)
class Size:
    width: int
    heads: int
    encoder_layers: int
    denoiser_layers: int


SIZES = {"full": Size(256, 4, 4, 4), "small": Size(96, 2, 2, 3)}


class Numbers(nn.Module):
    """Embeds a row of numbers. Waves of them let nearly equal sizes be told apart."""

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(count * (1 + 2 * len(OCTAVES)), width)

    def forward(self, x: Tensor) -> Tensor:
        angles = torch.cat([x * octave for octave in OCTAVES], -1)
        embedded: Tensor = self.linear(torch.cat([x, angles.sin() / 2, angles.cos() / 2], -1))
        return embedded


def attend(query: Tensor, key: Tensor, value: Tensor, heads: int, bias: Tensor | None) -> Tensor:
    query, key, value = (x.unflatten(-1, (heads, -1)).transpose(1, 2) for x in (query, key, value))
    mask = None if bias is None else bias[:, None, None].to(query.dtype)
    return functional.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)


class SelfAttention(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.heads = size.heads
        self.project = nn.Sequential(nn.LayerNorm(size.width), nn.Linear(size.width, 3 * size.width))
        self.out = nn.Linear(size.width, size.width)

    def forward(self, x: Tensor, bias: Tensor | None) -> Tensor:
        query, key, value = self.project(x).chunk(3, -1)
        change: Tensor = self.out(attend(query, key, value, self.heads, bias))
        return x + change


class CrossAttention(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.heads = size.heads
        self.project = nn.Sequential(nn.LayerNorm(size.width), nn.Linear(size.width, size.width))
        self.out = nn.Linear(size.width, size.width)

    def forward(self, x: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
        change: Tensor = self.out(attend(self.project(x), key, value, self.heads, bias))
        return x + change


def feed_forward(width: int, growth: int) -> nn.Module:
    return nn.Sequential(
        nn.LayerNorm(width), nn.Linear(width, growth * width), nn.ReLU(), nn.Linear(growth * width, width)
    )


class Encoder(nn.Module):
    def __init__(self, layout: Layout, size: Size) -> None:
        super().__init__()
        width, layers = size.width, range(size.encoder_layers)
        self.words = nn.Sequential(nn.Dropout(0.08), nn.Linear(language.WIDTH, width))
        # What a number is for is mostly said by the words beside it.
        self.neighbours = nn.Conv1d(width, width, 7, padding=3, groups=4)
        self.faces = Numbers(layout.face_width, width)
        self.values = Numbers(layout.value_width, width)
        self.sources = nn.Embedding(layout.sources, width)
        nn.init.normal_(self.sources.weight, std=0.3)
        self.attention = nn.ModuleList(SelfAttention(size) for _ in layers)
        self.feed = nn.ModuleList(feed_forward(width, 4) for _ in layers)
        self.norm = nn.LayerNorm(width)
        self.memory = nn.Linear(width, 2 * size.denoiser_layers * width)
        self.targets = nn.Linear(width, POINTER_WIDTH)

    def forward(
        self, words: Tensor, tokens: Tensor, faces: Tensor, values: Tensor, sources: Tensor, positions: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The keys and values of each denoiser layer, their mask, the pointers' targets and a summary."""
        text = self.words(words) * (tokens != 0)[..., None]
        text = text + self.neighbours(text.transpose(1, 2)).transpose(1, 2).relu()
        context = text.gather(1, positions[..., None].expand(-1, -1, text.shape[-1])) * (positions != 0)[..., None]
        x = torch.cat([self.values(values) + self.sources(sources) + context, self.faces(faces), text], 1)
        bias = torch.cat([sources == 0, faces[..., 0] == 0, tokens == 0], 1).float() * HIDDEN
        for attention, feed in zip(self.attention, self.feed, strict=True):
            x = attention(x, bias)
            x = x + feed(x)
        x = self.norm(x)
        count = values.shape[1]
        return self.memory(x), bias, self.targets(x[:, :count]), x[:, count]


class Denoiser(nn.Module):
    def __init__(self, layout: Layout, size: Size) -> None:
        super().__init__()
        width, layers = size.width, range(size.denoiser_layers)
        self.layout = layout
        self.choices = nn.Linear(layout.choices, width)
        self.measures = Numbers(layout.measures, width)
        self.level = nn.Sequential(Numbers(1, width), nn.ReLU(), nn.Linear(width, width))
        self.slots = nn.Parameter(torch.randn(layout.slots, width) / 2)
        self.attention = nn.ModuleList(SelfAttention(size) for _ in layers)
        self.cross = nn.ModuleList(CrossAttention(size) for _ in layers)
        self.feed = nn.ModuleList(feed_forward(width, 3) for _ in layers)
        self.norm = nn.LayerNorm(width)
        # Each measure has one query, and each size two more for its extra, taken once or twice.
        self.widths = [layout.choices + layout.measures * layout.bins, 2 * layout.measures, 3]
        self.head = nn.Linear(width, sum(self.widths))
        self.queries = nn.Linear(width, (layout.measures + 6) * POINTER_WIDTH)

    def forward(
        self, state: Tensor, level: Tensor, memory: Tensor, bias: Tensor, targets: Tensor, summary: Tensor
    ) -> Tensor:
        """`state` is conditions x samples x slots x width. The samples of one condition share its memory."""
        layout, (conditions, _, slots, _) = self.layout, state.shape
        x = self.choices(state[..., : layout.choices]) + self.measures(state[..., layout.choices :]) + self.slots
        x = x + self.level(level[..., None])[:, :, None] + summary[:, None, None]
        width, remembered = x.shape[-1], memory.chunk(2 * len(self.cross), -1)
        for n, (attention, cross, feed) in enumerate(zip(self.attention, self.cross, self.feed, strict=True)):
            x = attention(x.reshape(-1, slots, width), None)
            x = cross(x.reshape(conditions, -1, width), remembered[2 * n], remembered[2 * n + 1], bias)
            x = x + feed(x)
        x = self.norm(x)
        direct, own_pointers, no_extra = self.head(x).split(self.widths, -1)
        scores = self.queries(x).reshape(conditions, -1, POINTER_WIDTH) @ targets.transpose(1, 2) * POINTER_WIDTH**-0.5
        values = targets.shape[1]
        scores = (scores + bias[:, None, :values]).reshape(conditions, -1, layout.measures + 6, values)
        pointers = torch.cat([own_pointers.unflatten(-1, (-1, 2)), scores[:, :, : layout.measures]], -1)
        extras = scores[:, :, layout.measures :].unflatten(2, (3, 2)).transpose(-1, -2).flatten(-2)
        extras = torch.cat([no_extra[..., None], extras], -1)
        return torch.unflatten(torch.cat([direct, pointers.flatten(2), extras.flatten(2)], -1), 1, (-1, slots))


class Network(nn.Module):
    def __init__(self, layout: Layout, size: Size) -> None:
        super().__init__()
        self.encoder, self.denoiser = Encoder(layout, size), Denoiser(layout, size)

    def forward(self, condition: list[Tensor], state: Tensor, level: Tensor) -> Tensor:
        output: Tensor = self.denoiser(state, level, *self.encoder(*condition))
        return output
