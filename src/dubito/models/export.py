"""The one-time export of an encoder to ONNX. It runs as its own process, which keeps torch out of Dubito's."""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

from dubito.models.deberta import streamline
from dubito.models.protocols import Floats
from dubito.models.reference import Reference
from dubito.models.runtime import OnnxModel, softmax

_PREMISES = (
    "The council voted in 2021 to close two of the town's five libraries, and the mayor did not object.",
    "Nel 2022 gli occupati sono aumentati del 2,4 per cento, secondo l'istituto di statistica.",
    "Tomatoes grow best in full sun. " * 12,
)
_HYPOTHESES = (
    "Some libraries were to close.",
    "No library closed.",
    "L'occupazione è calata.",
    "Il sindaco è giovane.",
)
_TOLERANCE = {"embed": 0.01, "classify": 0.05}

Batch = tuple[NDArray[np.int64], NDArray[np.int64]]


def _save(model: onnx.ModelProto, out: Path) -> None:
    # Weights in a file of their own are mapped, not read: only the words that occur reach memory.
    (out / "weights").unlink(missing_ok=True)
    onnx.save(model, out / "model.onnx", save_as_external_data=True, location="weights")


def _agrees(out: Path, task: str, probes: list[Batch], expected: list[Floats]) -> bool:
    model = OnnxModel(out, threads=0)
    found, wanted = np.concatenate([model.run(*probe) for probe in probes]), np.concatenate(expected)
    if task == "classify":
        found, wanted = (softmax(x) if x.shape[1] > 1 else x / 4 for x in (found, wanted))
    return bool(np.abs(found - wanted).max() <= _TOLERANCE[task])


def export(source: Path, out: Path, task: str, quantise: bool) -> None:
    """Write the graph, its weights, the tokenizer and the labels. Eight-bit weights are kept only if they agree."""
    reference = Reference(source, task)
    reference.tokenizer.save(str(out / "tokenizer.json"), pretty=False)
    (out / "labels.json").write_text(json.dumps(reference.labels))
    encodings = reference.tokenizer.encode_batch([(p, h) for p in _PREMISES for h in _HYPOTHESES])
    probes = [(np.array([e.ids] * 2), np.array([e.type_ids] * 2)) for e in encodings]
    expected = [reference.run(*probe) for probe in probes]

    streamline(reference.model)
    if not reference.model.config.is_encoder_decoder:
        reference.model.get_input_embeddings().half().register_forward_hook(lambda _, __, rows: rows.float())
    traced = out / "traced.onnx"
    axes = {0: "batch", 1: "tokens"}
    torch.onnx.export(
        reference,
        tuple(map(torch.from_numpy, probes[0])),
        traced,
        input_names=["ids", "types"],
        dynamic_axes={"ids": axes, "types": axes},
        opset_version=17,
        dynamo=False,
    )
    del reference
    for eight_bit in (True, False) if quantise else (False,):
        model = onnx.load(traced)
        if eight_bit:
            # Scales for blocks of 128 confine DeBERTa's outliers, which ruin plain dynamic int8.
            quantiser = MatMulNBitsQuantizer(model, bits=8, block_size=128, is_symmetric=True, accuracy_level=4)
            quantiser.process()
            model = quantiser.model.model
        _save(model, out)
        if _agrees(out, task, probes, expected):
            traced.unlink()
            return
    raise ValueError("its ONNX form gives other results than the original")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    export(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], sys.argv[4] == "True")
