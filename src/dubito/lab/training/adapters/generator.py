"""Fine-tuning a T5 model to write questions as the paper does, with a low-rank adapter (Hu and others 2021)."""

import random
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dubito.check.questions.examples import Example
from dubito.errors import InputError
from dubito.lab.training.adapters.generator_targets import epoch_pairs
from dubito.lab.training.adapters.runs import Run, hardware
from dubito.lab.training.comparing import Losses, compare
from dubito.models import hub
from dubito.models.adapter import RECIPE, SCALE, WEIGHTS, Recipe, fingerprint, load_base, read_recipe

Batch = list[tuple[str, str]]

_LINEAR_LAYERS = ["q", "k", "v", "o", "wi", "wi_0", "wi_1", "wo"]


def plan(examples: Sequence[Example], recipe: Recipe) -> list[Batch]:
    """Every batch of the run. Texts of like length go together, so that little is spent on padding."""
    chance = random.Random(recipe.seed)
    batches: list[Batch] = []
    for _ in range(recipe.epochs):
        pairs = epoch_pairs(examples, recipe.variants, chance)
        pairs.sort(key=lambda pair: ("Findings:" in pair[0], len(pair[1]) // 50, len(pair[0])))
        epoch = [pairs[start : start + recipe.batch_size] for start in range(0, len(pairs), recipe.batch_size)]
        batches += chance.sample(epoch, len(epoch))
    if not batches:
        raise InputError("No example has a justification, which the justify variants need. Train another variant.")
    return batches


class Training:
    """A run that writes to a folder, and goes on from the checkpoint that it finds there.

    The adapter is written only if it does as well on the `unseen` examples as the `rival` adapter, or with none
    as the bare base model. `report` then says how they compare.
    """

    def __init__(
        self,
        examples: Sequence[Example],
        unseen: Sequence[Example],
        recipe: Recipe,
        output: Path,
        start: Path | None = None,
        rival: Path | None = None,
    ) -> None:
        if find_spec("peft") is None:
            raise InputError("Training needs the peft library. In Dubito's folder, run: pip install '.[train]'")
        if start and (read_recipe(start).base, read_recipe(start).rank) != (recipe.base, recipe.rank):
            raise InputError(f"The adapter in {start} has another base model or rank. Leave out --base and --rank.")
        self.batches = plan(examples, recipe)
        self._unseen = [pair for batch in plan(unseen, recipe.model_copy(update={"epochs": 1})) for pair in batch]
        self._recipe, self._output, self._start, self._rival = recipe, output, start, rival
        self.report = ""
        made_of = (recipe, self.batches, start and fingerprint(start))
        self.run = Run(output / WEIGHTS, made_of, len(self.batches), recipe.rate)

    def _load(self, adapter: Path | None, device: str, precision: Any) -> tuple[Any, Any]:
        import peft
        from safetensors.torch import load_file
        from transformers import AutoConfig, AutoTokenizer

        source, rank = hub.fetch(self._recipe.base), (read_recipe(adapter) if adapter else self._recipe).rank
        config = peft.LoraConfig(r=rank, lora_alpha=SCALE * rank, target_modules=_LINEAR_LAYERS)
        # The same function as "gelu_new", in one pass over memory instead of eight.
        gated = AutoConfig.from_pretrained(source).to_dict().get("dense_act_fn") == "gelu_new"
        faster = {"dense_act_fn": "gelu_pytorch_tanh"} if gated else {}
        model = peft.get_peft_model(load_base(source, dtype=precision, dropout_rate=0.0, **faster), config)
        model.peft_config["default"].base_model_name_or_path = self._recipe.base
        if adapter:
            peft.set_peft_model_state_dict(model, load_file(adapter / WEIGHTS))
        return AutoTokenizer.from_pretrained(source), model.to(device)

    def steps(self, device: str | None = None) -> Iterator[float]:
        """Train, yielding each batch's loss. The adapter is written after the last."""
        import torch

        device = hardware(device)
        precision = _precision(device)
        before = self._losses(*self._load(self._rival, device, precision), device, precision)
        torch.manual_seed(self._recipe.seed)
        tokenizer, model = self._load(self._start, device, precision)
        trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
        yield from self.run.steps(trained, lambda at: [_loss(tokenizer, model, self.batches[at], device, precision)])
        try:
            self.report = compare(before, self._losses(tokenizer, model, device, precision))
        except InputError:
            self.run.end()
            raise
        self._finish(model)

    def _losses(self, tokenizer: Any, model: Any, device: str, precision: Any) -> list[Losses]:
        import torch

        with torch.no_grad():
            return [
                {"loss a token": _loss(tokenizer, model, [pair], device, precision).item()} for pair in self._unseen
            ]

    def _finish(self, model: Any) -> None:
        import peft
        from safetensors.torch import save_file

        weights = {name: weight.half().cpu() for name, weight in peft.get_peft_model_state_dict(model).items()}
        save_file(weights, self._output / WEIGHTS)
        model.peft_config["default"].save_pretrained(self._output)
        (self._output / RECIPE).write_text(self._recipe.model_dump_json(indent=2) + "\n", encoding="utf-8")
        self.run.end()


def _precision(device: str) -> Any:
    """bfloat16 where it is native. T5 overflows in float16."""
    import torch

    on_cpu = device == "cpu"
    native = (
        torch.cpu._is_avx512_bf16_supported() if on_cpu else torch.cuda.is_bf16_supported(including_emulation=False)
    )
    return torch.bfloat16 if native else torch.float32


def _loss(tokenizer: Any, model: Any, batch: Batch, device: str, precision: Any) -> Any:
    import torch
    from peft.helpers import disable_input_dtype_casting

    with torch.autocast(device, torch.bfloat16, precision == torch.bfloat16), disable_input_dtype_casting(model):
        return model(**_encode(tokenizer, batch).to(device), use_cache=False).loss


def _encode(tokenizer: Any, batch: Batch) -> Any:
    prompts, targets = map(list, zip(*batch, strict=True))
    # Few distinct shapes: the CPU kernels are compiled for each.
    options = {"padding": True, "pad_to_multiple_of": 8, "truncation": True, "max_length": 384, "return_tensors": "pt"}
    encoded = tokenizer(prompts, text_target=targets, **options)
    encoded["labels"].masked_fill_(encoded["labels"] == tokenizer.pad_token_id, -100)
    return encoded
