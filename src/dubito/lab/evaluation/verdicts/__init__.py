"""Benchmarks of answers, findings and labels."""
