"""The CNN over a claim's table. It finds the words at fault, and gives the verdict."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.util import registry
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3
from torch import Tensor, nn
from torch.nn import functional as F

from .._stored import pack_tensors, unpack_tensors
from ..tables.features import ROLE_COLUMNS
from .tables import CHANNELS, FEATURE_NAMES, SCALARS

VERDICTS = ("supported", "contradicted", "not_found")
_FORMAT, _VERSION = "check", 1

Arrays = dict[str, np.ndarray]


class Truth(NamedTuple):
    verdicts: np.ndarray  # (3,) 1 for each that may be right
    faults: np.ndarray  # (words,) 1 for a word at fault, 0 for a sound one, -1 where unknown


def pad(rows: Sequence[np.ndarray], value: float = 0) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.as_tensor(row) for row in rows], True, value)


class _Member(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        channels, scalars = len(CHANNELS), len(SCALARS)
        self.along = nn.Conv1d(channels, width, 3, padding=1, bias=False)
        self.gains = nn.Embedding.from_pretrained(
            torch.ones(len(ROLE_COLUMNS), width), freeze=False
        )
        self.setting, self.fault = nn.Linear(scalars, width), nn.Linear(width, 1)
        self.hidden = nn.Linear(2 * width + channels + scalars, width)
        self.verdict = nn.Linear(width + channels + scalars, len(VERDICTS))

    def forward(
        self, cells: Tensor, columns: Tensor, scalars: Tensor, dropout: float
    ) -> tuple[Tensor, Tensor]:
        real = (columns >= 0)[..., None]
        filtered = self.along(cells.transpose(1, 2)).transpose(1, 2) * self.gains(
            columns.clamp(min=0)
        )
        faults = self.fault(F.silu(filtered + self.setting(scalars)[:, None]))[..., 0]
        lit = F.relu(filtered) * real
        plain = torch.cat([cells.amax(1), scalars], 1)
        pooled = F.dropout(torch.cat([lit.amax(1), lit.sum(1) / real.sum(1)], 1), dropout)
        hidden = F.dropout(F.silu(self.hidden(torch.cat([pooled, plain], 1))), dropout)
        return self.verdict(torch.cat([hidden, plain], 1)), faults


class ClaimCNN(nn.Module):
    """`members` small networks, whose logits are averaged. `bases` names its public models."""

    def __init__(self, width: int, members: int) -> None:
        super().__init__()
        self.build(width, members)
        self.filled, self.bases = False, dict[str, dict[str, str]]()
        self.shift = nn.Buffer(torch.zeros(()))  # of the logit of "supported"

    def build(self, width: int, members: int) -> None:
        self.sizes = {"width": width, "members": members}
        self.members = nn.ModuleList(_Member(width) for _ in range(members))

    def forward(self, batch: Sequence[Arrays], dropout: float = 0.0) -> Tensor:
        """(members, claims, 3 + words): the verdicts' logits, then each word's for a fault."""
        inputs = [
            pad([each[name] for each in batch], fill).to(self.shift.device)
            for name, fill in (("cells", 0), ("columns", -1), ("scalars", 0))
        ]
        return torch.stack([torch.cat(member(*inputs, dropout), 1) for member in self.members])

    @torch.no_grad()
    def chances(self, arrays: Arrays) -> tuple[list[float], list[float]]:
        """Of each verdict, and of each word's being at fault."""
        logits = self([arrays]).mean(0)[0].double()
        logits[0] += self.shift
        return logits[:3].softmax(0).tolist(), logits[3:].sigmoid().tolist()


def loss_of(logits: Tensor, truths: Sequence[Truth]) -> Tensor:
    verdicts = pad([each.verdicts for each in truths]).to(logits)
    faults = pad([each.faults for each in truths], -1).to(logits)
    right = (logits[..., :3].log_softmax(-1) + verdicts.log()).logsumexp(-1)
    wrong = (F.softplus(logits[..., 3:]) - faults * logits[..., 3:]) * (faults >= 0)
    return (0.15 * wrong.sum(-1) - right).mean()


def dump_network(network: ClaimCNN) -> bytes:
    meta = {"sizes": network.sizes, "bases": network.bases, "features": FEATURE_NAMES}
    return pack_tensors(_FORMAT, _VERSION, network.state_dict(), meta)


def load_network(network: ClaimCNN, data: bytes, device: Any = None) -> ClaimCNN:
    tensors, meta = unpack_tensors(_FORMAT, _VERSION, data)
    if meta["features"] != FEATURE_NAMES:
        raise ValueError("These check weights name other features. Train with pretrained = null.")
    network.build(**meta["sizes"])
    network.load_state_dict(tensors)
    network.filled, network.bases = True, meta["bases"]
    return network.to(network.shift.device)


@registry.architectures("semtable.ClaimCNN.v1")
def build_claim_cnn_v1(width: int = 32, members: int = 4) -> Model:
    return PyTorchWrapper_v3(
        ClaimCNN(width, members),
        convert_inputs=_to_torch,
        serialize_model=dump_network,
        deserialize_model=load_network,
    )


def _to_torch(
    model: Model, batch: tuple[Sequence[Arrays], float], is_train: bool
) -> tuple[ArgsKwargs, Any]:
    return ArgsKwargs((batch[0], batch[1] * is_train), {}), lambda gradients: None
