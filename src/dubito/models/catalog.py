"""The models that Dubito is measured with, each pinned to a revision."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pin:
    """A commit of a hub repository, and the size of its download."""

    revision: str
    megabytes: int


PINS = {
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Pin("e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 490),
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7": Pin("b5113eb38ab63efdd7f280f8c144ea8b13f978ce", 580),
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": Pin("1427fd652930e4ba29e8149678df786c240d8825", 490),
    "google/flan-t5-base": Pin("7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 990),
    "google/flan-t5-small": Pin("0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab", 310),
}
