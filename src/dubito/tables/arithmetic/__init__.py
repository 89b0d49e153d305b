"""Arithmetic on the series of a table. Nothing here reads a claim or asks a model."""
