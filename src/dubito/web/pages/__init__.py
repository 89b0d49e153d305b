"""The pages. A form posts to its own page, which redirects on success and shows itself again with the error if not."""
