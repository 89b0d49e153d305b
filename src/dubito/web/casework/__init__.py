"""What is done to cases, whether by a page, the API or `dubito watch`."""
