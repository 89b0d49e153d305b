"""Lists of claims, and archives of earlier checks."""
