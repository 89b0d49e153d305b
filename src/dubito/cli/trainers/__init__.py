"""The commands of `dubito train`."""
