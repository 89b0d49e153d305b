"""From a claim and its evidence to a verdict.

`retrieval` makes the brief. `reading` has it read once, with the small models' `signals`, and `decision` turns all
that into chances. `judge` makes a verdict of them, unless one of the `vetoes` applies, and `reason` words it.
`questions` are written apart, and get their `answers` from the same reading.
"""
