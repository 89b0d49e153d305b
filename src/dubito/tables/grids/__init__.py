"""From a grid of text to series of figures."""
