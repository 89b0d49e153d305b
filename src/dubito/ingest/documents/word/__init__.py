"""Word files, as they look on the screen."""
