"""Teaching low-rank adapters, of the language model and of T5."""
