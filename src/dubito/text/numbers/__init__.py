"""Quantities and their tolerances: the only place that compares figures."""
