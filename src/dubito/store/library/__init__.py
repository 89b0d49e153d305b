"""The desk's own documents."""
