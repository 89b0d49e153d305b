"""Tables of figures, from spreadsheets, statistical offices' files and documents."""
