"""What exporting the encoder costs at each start: our translation, against the libraries' way."""

import tempfile
import time
from pathlib import Path

import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModel

from spacy_semtable.engine import Engine, Settings
from spacy_semtable.pretrained.export import pieces_session
from spacy_semtable.pretrained.loading import DEFAULT_ENCODER


class Layers(torch.nn.Module):
    def __init__(self, bert: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = bert.encoder

    def forward(self, embedded: torch.Tensor) -> torch.Tensor:
        return self.encoder(embedded)[0]


def by_libraries(bert: torch.nn.Module) -> None:
    """With the older of PyTorch's two exporters, which needs no further package."""
    with tempfile.TemporaryDirectory() as folder:
        plain, small = Path(folder, "plain.onnx"), Path(folder, "int8.onnx")
        example = torch.zeros(1, 8, bert.config.hidden_size)
        axes = {"input_names": ["x"], "dynamic_axes": {"x": [1]}}
        torch.onnx.export(Layers(bert).eval(), (example,), plain, dynamo=False, **axes)
        quantize_dynamic(plain, small)
        onnxruntime.InferenceSession(small)


def main() -> None:
    Engine(Settings(model="lexical")).ask("Who ran?", ["Tom ran."])
    print(f"A first question, which exports two encoders: {time.process_time():.1f} s with imports")
    bert = AutoModel.from_pretrained(DEFAULT_ENCODER)
    for export in (pieces_session, by_libraries):
        start = time.process_time()
        export(bert)
        print(f"{export.__name__}: {time.process_time() - start:.2f} s for each encoder")


if __name__ == "__main__":
    main()
