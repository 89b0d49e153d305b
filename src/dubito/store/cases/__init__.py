"""The workbench's cases."""
