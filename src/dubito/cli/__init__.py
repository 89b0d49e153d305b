"""The `dubito` command. Modules here import what a command needs inside it, to keep `--help` quick."""
