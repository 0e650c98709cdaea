"""The one forward pass gives what transformers gives, in PyTorch and once exported."""

import pytest
import torch
from transformers import BertConfig, BertModel

from spacy_semtable.pretrained.export import embedding_tables, pieces_session
from spacy_semtable.pretrained.forward import encode


@pytest.mark.parametrize("activation", ["gelu", "relu"])
@torch.no_grad()
def test_both_paths_agree_with_transformers(activation):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2}
    config = BertConfig(
        vocab_size=50, num_hidden_layers=2, hidden_act=activation, initializer_range=0.2, **sizes
    )
    bert, ids = BertModel(config).eval(), torch.randint(50, (9,))
    wanted = bert(ids[None])[0][0].numpy()
    assert encode(bert, ids, torch.tensor([9])).numpy() == pytest.approx(wanted, abs=1e-4)
    by_piece, by_place = embedding_tables(bert)
    (exported,) = pieces_session(bert).run(None, {"embedded": by_piece[ids] + by_place[:9]})
    assert exported == pytest.approx(wanted, abs=0.15)
    (first,) = pieces_session(bert, True).run(None, {"embedded": by_piece[ids] + by_place[:9]})
    assert first == pytest.approx(wanted[:1], abs=0.15)
