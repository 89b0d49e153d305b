"""Both papers' methods as published, and the T5 question generators."""
