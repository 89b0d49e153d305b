import json

import numpy as np
import pytest

from dubito.errors import ModelError
from dubito.models import Models, hub
from dubito.models.encoders import _columns
from dubito.models.protocols import CONTRADICTION, ENTAILMENT, NEUTRAL
from dubito.models.runtime import softmax
from dubito.settings.models import ModelSettings

PAIRS = [
    ("Unemployment in Ohio fell to 3.5 percent in 2023.", "Ohio's jobless rate dropped in 2023."),
    ("Il debito pubblico è aumentato nel 2020.", "Public debt fell in 2020."),
    ("The council met on Tuesday.", "The council approved a new stadium."),
    ("The river floods most springs, and the town has built a wall. " * 25, "The town has no flood defences."),
]


def test_tokenizers_that_share_a_vocabulary_are_what_their_files_say(models):
    for encoder in (models.embedder, models.reranker):
        model = encoder.network.model
        assert json.loads(model.tokenizer.to_str()) == json.loads((model._folder / "tokenizer.json").read_bytes())


def test_entailment_in_two_languages(models):
    assert list(models.entailer.entail(PAIRS[:3]).argmax(axis=1)) == [ENTAILMENT, CONTRADICTION, NEUTRAL]


def test_a_translation_is_nearer_than_another_topic(models):
    claim, translation, other = models.embedder.embed(["Taxes went up.", "Le tasse sono aumentate.", "Cats sleep."])
    assert claim @ claim == pytest.approx(1, abs=1e-4)
    assert claim @ translation > 0.8 > 0.4 > claim @ other


def test_the_reranker_prefers_the_relevant_passage(models):
    near, far = models.reranker.relevance([("cost of the bridge", p) for p in ("The bridge cost $6m.", "Cats sleep.")])
    assert near > far + 3


@pytest.mark.parametrize(("role", "task"), [("embedder", "embed"), ("entailer", "classify"), ("reranker", "classify")])
def test_the_quantised_export_agrees_with_the_original(models, role, task):
    from dubito.models.reference import Reference

    network = getattr(models, role).network
    texts = [premise for premise, _ in PAIRS] if task == "embed" else PAIRS
    reference = Reference(hub.fetch(network.name), task)
    encodings = reference.tokenizer.encode_batch(texts)
    expected = np.concatenate([reference.run(np.array([e.ids]), np.array([e.type_ids])) for e in encodings])
    found = network(texts)
    if role == "embedder":
        assert (found * expected).sum(axis=1).min() > 0.999
    elif role == "entailer":
        assert softmax(found) == pytest.approx(softmax(expected), abs=0.06)
    else:
        assert found == pytest.approx(expected, abs=0.25)


def test_a_result_does_not_depend_on_its_batch(models):
    texts = [f"Rents rose by {n} percent in the north." for n in range(10, 20)]
    together = models.embedder.embed(texts)
    assert np.array_equal(Models(ModelSettings()).embedder.embed(texts[3:4])[0], together[3])


def test_a_score_file_answers_without_the_model_and_holds_no_text(tmp_path):
    settings = ModelSettings(score_cache=tmp_path / "scores.db")
    first = Models(settings).embedder.embed(["A confidential claim."])
    again = Models(settings).embedder
    assert np.array_equal(again.embed(["A confidential claim."]), first)
    assert again.network._loaded is None
    assert not any(b"confidential" in path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("labels", "columns"),
    [
        (["contradiction", "entailment", "neutral"], [CONTRADICTION, ENTAILMENT, NEUTRAL]),
        (["entailment", "not_entailment"], [ENTAILMENT, NEUTRAL]),
        (["LABEL_0", "LABEL_1"], [NEUTRAL, ENTAILMENT]),
    ],
)
def test_label_order_is_read_from_the_model(labels, columns):
    assert _columns(labels) == columns


def test_a_model_that_is_not_for_entailment_is_refused(models):
    with pytest.raises(ModelError, match="no class for entailment"):
        Models(ModelSettings(entailer=models.settings.reranker)).entailer.entail(PAIRS[:1])


def test_cuda_without_a_gpu_names_the_remedy(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    with pytest.raises(ModelError, match="leave out --device cuda"):
        Models(ModelSettings(device="cuda")).embedder.embed(["A claim."])
