"""The labeller's safetensors format, whole or as an int8 change to its base encoder."""

from dataclasses import asdict
from typing import Any

from thinc.api import get_torch_default_device

from ..._stored import pack_tensors, unpack_tensors
from ...pretrained.change import change_of, changed, take_change
from ...pretrained.loading import advice_on_mismatch, base_digest, digest, load_base
from ...pretrained.pieces import Pieces
from ...pretrained.tree import Tree
from .inventory import Inventory
from .layers import Network

_FORMAT, _VERSION = "labeller", 2  # version 1 has no usage among its labels


def _described(network: Network) -> dict[str, Any]:
    return {"width": network.width, "depth": network.depth, "labels": asdict(network.inventory)}


def dump_whole(network: Network) -> bytes:
    """Everything that the labeller needs, so that it loads without a network."""
    meta = _described(network) | {
        "config": vars(network.bert.config),
        "tokenizer": network.pieces.json,
    }
    return pack_tensors(_FORMAT, _VERSION, network.state_dict(), meta)


def dump_change(network: Network, encoder: str) -> bytes:
    """The head in float16, and what training changed in the base."""
    base = load_base(encoder)[0].state_dict()
    tensors = {f"head.{name}": value.half() for name, value in network.head.state_dict().items()}
    tensors |= change_of(network.bert.state_dict(), base)
    meta = _described(network) | {"base": {"name": encoder, "sha256": digest(base)}}
    return pack_tensors(_FORMAT, _VERSION, tensors, meta)


def load_into(network: Network, data: bytes, encoder: str | None = None) -> Network:
    """Fill a network from either form. `encoder` says where a change's base is to be found."""
    tensors, meta = unpack_tensors(_FORMAT, _VERSION, data)
    if "base" in meta:
        bert, pieces = load_base(encoder := encoder or meta["base"]["name"])
        base = {name: value.cpu() for name, value in bert.state_dict().items()}
        if base_digest(bert, pieces) != meta["base"]["sha256"]:
            raise ValueError(
                f"The encoder '{encoder}' is not the one that these labeller weights were "
                f"trained on: its weights or its tokenizer differ. "
                f"{advice_on_mismatch(encoder, meta['base']['name'])}, or train with "
                "pretrained = null."
            )
        tuned = changed(base, take_change(tensors))
        tensors |= {f"bert.{name}": value for name, value in tuned.items()}
    else:
        own = {name[5:]: value for name, value in tensors.items() if name.startswith("bert.")}
        bert = Tree(meta["config"], own)
        pieces = Pieces(meta["tokenizer"])
    network.width, network.depth = meta["width"], meta["depth"]
    network.fill(bert, pieces, Inventory(**meta["labels"]))
    network.load_state_dict(tensors)
    return network.to(get_torch_default_device())
