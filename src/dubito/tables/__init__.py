"""Tables of figures: from a grid to series, choosing a series, and computing from it."""
