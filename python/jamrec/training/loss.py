"""What MDFNet is trained to minimise."""

from __future__ import annotations

import torch
from torch import Tensor

from ..model.outputs import HEAD_COUNT, JNR_SCALE_DB, PRESENCE
from .rows import Fields

_BRANCH_WEIGHT = 0.3
_JNR_WEIGHT = 0.1
_JNR_HUBER_DB = 2.0


def head_logits(outputs: Tensor) -> tuple[Tensor, Tensor]:
    """Type and presence logits, each (batch, heads, answers). The fused head is the last."""
    heads = outputs[:, :-1].reshape(len(outputs), HEAD_COUNT, -1)
    return heads[..., : -len(PRESENCE)], heads[..., -len(PRESENCE) :]


def set_loss(logits: Tensor, acceptable: Tensor) -> Tensor:
    """Minus the log of the acceptable answers' summed probability; zero if none is marked."""
    forbidden = (acceptable == 0) & (acceptable.amax(dim=1, keepdim=True) > 0)
    allowed = logits.masked_fill(forbidden.unsqueeze(1), -torch.inf)
    return logits.logsumexp(dim=2) - allowed.logsumexp(dim=2)


def losses(outputs: Tensor, truth: Fields) -> tuple[Tensor, Tensor]:
    """For each example: the whole loss, and the fused head's part in it."""
    types, presence = head_logits(outputs)
    by_head = set_loss(types, truth.types) + set_loss(presence, truth.presence)
    fused = by_head[:, -1]
    jnr_db = truth.jnr_db.float()
    miss = torch.nn.functional.smooth_l1_loss(
        outputs[:, -1], jnr_db.nan_to_num(0, 0, 0), reduction="none", beta=_JNR_HUBER_DB
    )
    strength = miss * jnr_db.isfinite() * (_JNR_WEIGHT / JNR_SCALE_DB)
    return fused + _BRANCH_WEIGHT * by_head[:, :-1].sum(dim=1) + strength, fused
