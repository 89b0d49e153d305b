"""Results and the archive, as files for other people and programs."""
