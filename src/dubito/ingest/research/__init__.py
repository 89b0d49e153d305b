"""From a bare claim to its sources: searching, reading what is found, and telling evidence from spread."""
