"""Dubito's tools for an assistant, over the Model Context Protocol. The assistant researches, and Dubito verifies."""
