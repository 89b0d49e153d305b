"""PDF files, as their pages look."""
