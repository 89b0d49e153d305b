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
    "HuggingFaceTB/SmolLM3-3B": Pin("fcdab600285a1a9288ed2b08a38e2499bb9cca79", 6170),
    "ibm-granite/granite-3.3-2b-instruct": Pin("707f574c62054322f6b5b04b6d075f0a8f05e0f0", 5070),
    "HuggingFaceTB/SmolLM2-135M-Instruct": Pin("12fd25f77366fa6b3b4b768ec3050bf629380bac", 270),
    "openai/whisper-small": Pin("973afd24965f72e36ca33b3055d56a652f456b4d", 970),
    "openai/whisper-base": Pin("e37978b90ca9030d5170a5c07aadb050351a65bb", 300),
    "openai/whisper-tiny": Pin("169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 160),
}
