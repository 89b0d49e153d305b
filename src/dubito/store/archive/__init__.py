"""Earlier fact-checks, and their import."""
