"""A trained adapter of the T5 generator: a PEFT folder, and a note of how it was made."""

import hashlib
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from dubito.errors import InputError, ModelError
from dubito.records import Record
from dubito.settings.questions import Variant

SHIPPED = Path(__file__).with_name("question_adapter")
WEIGHTS, RECIPE = "adapter_model.safetensors", "recipe.json"
# Each weight gets W + SCALE * B @ A. PEFT calls this lora_alpha / r.
SCALE = 2


class Recipe(Record):
    """All that decides the outcome of a training run, besides the examples and the adapter it starts from."""

    base: str = "google/flan-t5-base"
    variants: tuple[Variant, ...] = Field(("multiple",), min_length=1)
    epochs: int = Field(2, ge=1)
    rank: int = Field(10, ge=1)
    rate: float = Field(1.5e-3, gt=0)
    batch_size: int = Field(6, ge=1)
    seed: int = 0


def is_generator(folder: Path) -> bool:
    """Whether a folder holds an adapter of T5, and not one of the language model."""
    return (folder.expanduser() / RECIPE).is_file()


def read_recipe(folder: Path) -> Recipe:
    """How the adapter in a folder was made."""
    try:
        (folder / WEIGHTS).stat()
        return Recipe.model_validate_json((folder / RECIPE).read_bytes())
    except (OSError, ValidationError) as error:
        raise InputError(
            f"{folder} holds no finished question adapter. Give a folder written by `dubito train questions`."
        ) from error


def fingerprint(folder: Path) -> str:
    """Changes when the adapter is trained again."""
    return hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest()


def load_base(source: Path, **options: Any) -> Any:
    """The T5 model in a folder, without the library's progress bars and notices."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if transformers.AutoConfig.from_pretrained(source).model_type != "t5":
        raise InputError(f"{source} is not a T5 model. Give one such as google/flan-t5-base.")
    return transformers.T5ForConditionalGeneration.from_pretrained(source, **options)


def export(folder: Path, source: Path, out: Path) -> None:
    """Add the adapter to the base model's weights, and save the sum for CTranslate2. PEFT is not needed."""
    import torch
    from ctranslate2.converters import TransformersConverter
    from safetensors import SafetensorError
    from safetensors.torch import load_file

    model = load_base(source, dtype=torch.float32)
    try:
        low_rank = load_file(folder / WEIGHTS)
        for name, down in low_rank.items():
            if ".lora_A" in name:
                weight = model.get_parameter(name.removeprefix("base_model.model.").replace(".lora_A", ""))
                weight.data += SCALE * low_rank[name.replace("lora_A", "lora_B")].float() @ down.float()
    except (SafetensorError, AttributeError, KeyError, RuntimeError) as error:
        raise ModelError(f"The adapter in {folder} is damaged or does not fit its base. Train it again.") from error
    converter = TransformersConverter(str(source), copy_files=["tokenizer.json"])
    converter.load_model = lambda *_, **__: model
    converter.convert(str(out), quantization="int8", force=True)
