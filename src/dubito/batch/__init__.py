"""Many claims: streamed in order, resumable, here or on a Ray cluster."""

from dubito.batch.running import run

__all__ = ["run"]
