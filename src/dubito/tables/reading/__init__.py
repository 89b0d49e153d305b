"""What a table's cells, marks and notes mean. What is not understood is kept, so that it can stop an answer."""
