"""The benchmarks of `dubito eval`."""
