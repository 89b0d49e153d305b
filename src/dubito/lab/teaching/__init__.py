"""The cases that the shipped weights are fitted on. Dubito's own are invented, model-written and model-labelled."""
