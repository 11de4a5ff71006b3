"""The feedback generator: its network, and the losses of its three stages."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .data import Batch
from .layers import HIDDEN, WIDTH, Transformer, perceptron

TABLES = ["statements", "regions", "verdicts", "ownership", "captions"]
# Eight types of error, and then none. The first row, which is the whole program, has these two and no others.
VERDICTS = 9
MISSING, NOTHING = 6, 8
# Most statements of real programs have no caption only because their author wrote none.
UNCAPTIONED = 0.15
DROPOUT = 0.1
BETA = 0.5
# In agreement with the references, and in diagonals: smaller gains are noise.
VISUAL_MARGIN, CLOUD_MARGIN = 0.02, 0.001


class Reading(NamedTuple):
    # Log-probabilities over all statements and verdicts together.
    verdicts: Tensor
    captions: Tensor
    # For each statement and region.
    ownership: Tensor


class Generator(nn.Module):
    def __init__(self, statement: int, region: int, captions: int) -> None:
        super().__init__()
        self.statement, self.region = perceptron(statement - 2, WIDTH), perceptron(region, WIDTH)
        self.family = perceptron(4 * WIDTH, WIDTH)
        self.transformer = Transformer(3)
        self.verdicts, self.captions = perceptron(WIDTH, VERDICTS), nn.Linear(WIDTH, captions + 1)
        self.query, self.key = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.is_global: Tensor
        self.register_buffer("is_global", functional.one_hot(torch.tensor([MISSING, NOTHING])).sum(0).float())

    def read(self, statements: Tensor, regions: Tensor, mask: Tensor) -> Reading:
        count = statements.shape[1]
        rows = torch.arange(count, device=statements.device)
        own = self.statement(functional.dropout(statements[..., 2:], DROPOUT / 2, self.training))
        parents = (statements[..., :1] == rows).float() * mask[..., None]
        children = parents.mT / parents.mT.sum(-1, keepdim=True).clamp(min=1)
        below = children @ own
        x = own + self.family(torch.cat([own, parents @ own, below, parents @ below], -1))
        x = functional.dropout(torch.cat([x, self.region(regions)], 1), DROPOUT, self.training)
        x = self.transformer(x, torch.cat([mask, torch.ones_like(regions[..., 0])], 1))
        code, picture = x[:, :count], x[:, count:]
        is_first = (rows == 0).float()[:, None]
        allowed = (is_first * self.is_global + (1 - is_first) * (1 - self.is_global)) * mask[..., None]
        verdicts = self.verdicts(code) + HIDDEN * (1 - allowed)
        ownership = self.query(code) @ self.key(picture).mT / WIDTH**0.5
        return Reading(verdicts.flatten(1).log_softmax(-1), self.captions(code), ownership)

    def forward(self, statements: Tensor, regions: Tensor) -> tuple[Tensor, Tensor]:
        reading = self.read(statements, regions, torch.ones_like(statements[..., 0]))
        return reading.verdicts.exp(), reading.captions.softmax(-1)

    def of(self, batch: Batch) -> Reading:
        return self.read(batch["statements"], batch["regions"], batch["statements.mask"].float())


def places(table: Tensor) -> Tensor:
    """From rows that begin with a statement and a verdict, their places in `Reading.verdicts`."""
    return (table[..., 0] * VERDICTS + table[..., 1]).long()


def is_right(chosen: Tensor, batch: Batch) -> Tensor:
    """The diagnostic reward: whether each chosen place has the block and the type of a true one."""

    def block_and_type(at: Tensor) -> Tensor:
        return batch["statements"][..., 1].gather(1, at // VERDICTS) * VERDICTS + at % VERDICTS

    same = block_and_type(chosen)[..., None] == block_and_type(places(batch["verdicts"]))[:, None]
    return (same & batch["verdicts.mask"][:, None]).any(-1)


def recognition(reading: Reading, batch: Batch) -> dict[str, Tensor]:
    """The GCR tasks: block to region, region to block, and captions."""
    mask, owns = batch["statements.mask"], batch["ownership"]
    regions = functional.binary_cross_entropy_with_logits(reading.ownership, owns, reduction="none").mean(-1)
    blocks = (reading.ownership + HIDDEN * ~mask[..., None]).log_softmax(1)
    has_lines = owns.sum(1) > 0
    to_block = -(blocks * owns).sum(1) / owns.sum(1).clamp(min=1) - owns.sum(1).clamp(min=1).log()
    wanted, none = batch["captions"][..., 0].long(), reading.captions.shape[-1] - 1
    weights = mask * torch.where(wanted == none, UNCAPTIONED, 1.0)
    captions = (functional.cross_entropy(reading.captions.mT, wanted, reduction="none") * weights).sum() / weights.sum()
    named = mask & (wanted != none)
    return {
        "loss": regions[mask].mean() + to_block[has_lines].mean() + captions,
        "region_to_block": owns.gather(1, blocks.argmax(1, keepdim=True))[:, 0][has_lines].mean(),
        "block_to_region": owns.gather(2, reading.ownership.argmax(2, keepdim=True))[..., 0][owns.sum(2) > 0].mean(),
        "caption": (reading.captions.argmax(-1) == wanted)[named].float().mean(),
    }


def diagnosis(reading: Reading, batch: Batch, recognition_weight: float) -> dict[str, Tensor]:
    truth, best = places(batch["verdicts"]), reading.verdicts.topk(5).indices
    mask = batch["verdicts.mask"]
    surprise = -((reading.verdicts.gather(1, truth) * mask).sum(1) / mask.sum(1)).mean()
    hits = ((best[..., None] == truth[:, None]) & mask[:, None]).any(-1)
    kept = recognition(reading, batch) if recognition_weight else {"loss": torch.zeros(())}
    return kept | {
        "loss": surprise + recognition_weight * kept["loss"],
        "surprise": surprise,
        "block_and_type": is_right(best[:, :1], batch).float().mean(),
        "statement_in_first_five": hits.any(-1).float().mean(),
    }


def preference(reading: Reading, start: Reading, batch: Batch, recognition_weight: float) -> dict[str, Tensor]:
    """DPO: of two diagnoses that were carried out, the one that no reward puts lower and some reward puts higher."""
    rollouts, mask = batch["rollouts"], batch["rollouts.mask"]
    chosen = places(rollouts)
    rewards = torch.stack(
        [2.0 * is_right(chosen, batch), rollouts[..., 2] / VISUAL_MARGIN, -rollouts[..., 3] / CLOUD_MARGIN], -1
    )
    leads = rewards[:, :, None] - rewards[:, None]
    pairs = (leads.amax(-1) > 1) & (leads.amin(-1) > -1) & mask[:, :, None] & mask[:, None]
    gains = (reading.verdicts - start.verdicts).gather(1, chosen)
    losses = -functional.logsigmoid(BETA * (gains[:, :, None] - gains[:, None]))
    # The plain loss stays, since the search needs probabilities that mean what they say.
    plain = diagnosis(reading, batch, recognition_weight)
    return plain | {"loss": (losses * pairs).sum() / pairs.sum().clamp(min=1) + 0.3 * plain["loss"]}
