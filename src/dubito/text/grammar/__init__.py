"""Enough grammar to turn a clause into a question, a statement or a denial, with no parser to download."""
