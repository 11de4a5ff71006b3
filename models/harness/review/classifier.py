"""The line classifier: whether a point of a picture belongs to the object, or to axes, rulers, text or a frame."""

from __future__ import annotations

from torch import Tensor, nn
from torch.nn import functional

from .data import Batch

TABLES = ["patches", "clutter"]


class Classifier(nn.Module):
    def __init__(self, patch: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(patch, 96), nn.ReLU(), nn.Linear(96, 48), nn.ReLU(), nn.Linear(48, 1))

    def forward(self, patches: Tensor) -> Tensor:
        chances: Tensor = self.layers(patches).sigmoid()
        return chances


def sorting(classifier: Classifier, batch: Batch) -> dict[str, Tensor]:
    there = batch["patches.mask"]
    logits = classifier.layers(functional.dropout(batch["patches"][there], 0.03, classifier.training))[:, 0]
    is_clutter, by_rule, weights = batch["clutter"][there].unbind(-1)

    def share(dropped: Tensor, among: Tensor) -> Tensor:
        return (dropped * among * weights).sum() / (among * weights).sum()

    return {
        "loss": functional.binary_cross_entropy_with_logits(logits, is_clutter),
        "clutter_kept": share(logits <= 0, is_clutter),
        "clutter_kept_by_rule": share(1 - by_rule, is_clutter),
        "object_lost": share(logits > 0, 1 - is_clutter),
        "object_lost_by_rule": share(by_rule, 1 - is_clutter),
    }
