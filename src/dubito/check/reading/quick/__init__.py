"""Reading with the small models alone: entailment, within guards for hearsay, figures, times and places."""
