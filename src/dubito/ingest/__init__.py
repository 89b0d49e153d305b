"""Files and outside sources, turned into records."""
