"""Speeches, transcripts and posts, as the claims in them."""
