"""Whether text stands out from what is behind it."""

Colour = tuple[float, float, float]
"""Red, green and blue, each from 0 to 1."""

WHITE, BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
FAINTEST = 0.08
"""The least difference from its ground that makes ink visible."""


def blends(ink: Colour | None, ground: Colour | None) -> bool:
    """None is a colour that is not known, such as a picture's."""
    return (
        ink is not None and ground is not None and all(abs(a - b) < FAINTEST for a, b in zip(ink, ground, strict=True))
    )
