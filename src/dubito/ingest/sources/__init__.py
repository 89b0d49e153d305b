"""The outside services, one module each."""
