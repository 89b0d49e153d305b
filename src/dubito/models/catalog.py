"""The models that Dubito is measured with, each pinned to a revision or by the hashes of its files."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Pin:
    """A commit of a hub repository, and the size of its download. A branch is pinned by the SHA-256 of its `files`."""

    revision: str
    megabytes: int
    files: dict[str, str] = field(default_factory=dict)


PINS = {
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Pin("e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 490),
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7": Pin("b5113eb38ab63efdd7f280f8c144ea8b13f978ce", 580),
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": Pin("1427fd652930e4ba29e8149678df786c240d8825", 490),
    "google/flan-t5-base": Pin("7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 990),
    "google/flan-t5-small": Pin("0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab", 310),
    "HuggingFaceTB/SmolLM3-3B": Pin(
        "main",
        6170,
        {
            "config.json": "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1",
            "tokenizer.json": "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005",
            "model-00001-of-00002.safetensors": "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
            "model-00002-of-00002.safetensors": "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
        },
    ),
    "ibm-granite/granite-3.3-2b-instruct": Pin("707f574c62054322f6b5b04b6d075f0a8f05e0f0", 5070),
    "HuggingFaceTB/SmolLM2-135M-Instruct": Pin("12fd25f77366fa6b3b4b768ec3050bf629380bac", 270),
    "openai/whisper-small": Pin("973afd24965f72e36ca33b3055d56a652f456b4d", 970),
    "openai/whisper-base": Pin("e37978b90ca9030d5170a5c07aadb050351a65bb", 300),
    "openai/whisper-tiny": Pin("169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 160),
}
