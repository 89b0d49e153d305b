"""Reading text: language, sentences, quantities, dates, names."""
