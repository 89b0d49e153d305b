"""Benchmarks of matching a claim to earlier checks."""
