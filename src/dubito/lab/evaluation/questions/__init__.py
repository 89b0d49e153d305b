"""Benchmarks of the questions written for a claim."""
