"""Documents, as paragraphs of evidence."""
