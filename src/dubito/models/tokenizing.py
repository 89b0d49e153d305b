"""Tokenizers from their files. A large vocabulary takes a second to build, so models with the same one share it."""

import ctypes
import hashlib
import json
import re
from pathlib import Path
from typing import Any

_TRUNCATION = re.compile(rb'"truncation":(\{.*?\})')
_built: dict[bytes, Any] = {}
# Left to the operating system at exit: taking a vocabulary apart costs almost half as long as building it.
ctypes.pythonapi.Py_IncRef(ctypes.py_object(_built))


def load_tokenizer(file: Path) -> Any:
    """Files that differ only in where they truncate give tokenizers with one vocabulary between them."""
    from tokenizers import Tokenizer

    saved = file.read_bytes()
    truncation = _TRUNCATION.search(saved)
    key = hashlib.blake2b(_TRUNCATION.sub(b"", saved, count=1)).digest()
    if not (truncation and (first := _built.get(key))):
        _built[key] = Tokenizer.from_buffer(saved)
        return _built[key]
    twin = Tokenizer(first.model)
    for part in ("normalizer", "pre_tokenizer", "post_processor", "decoder"):
        setattr(twin, part, getattr(first, part))
    twin.add_tokens([token for _, token in sorted(first.get_added_tokens_decoder().items())])
    limits = json.loads(truncation[1])
    twin.enable_truncation(limits["max_length"], direction=limits["direction"].lower())
    return twin
