"""Benchmarks of finding the sentences that decide a claim."""
