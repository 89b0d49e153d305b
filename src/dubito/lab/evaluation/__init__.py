"""Benchmarks on public data and on a desk's own."""
