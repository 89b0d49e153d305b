"""The formats that tables come in."""
