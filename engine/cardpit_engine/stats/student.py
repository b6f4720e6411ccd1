"""Student's t distribution. scipy has it too, but a page with a margin would load 25 MB for it."""

from functools import lru_cache
from math import cos, pi, sin, sqrt, tan


@lru_cache(maxsize=1024)
def critical_value(degrees: int, confidence: float) -> float:
    """The t for which |T| < t has the chance `confidence`, with these degrees of freedom."""
    low, high = 0.0, pi / 2
    while low < (middle := (low + high) / 2) < high:
        if _central_chance(degrees, middle) < confidence:
            low = middle
        else:
            high = middle
    return sqrt(degrees) * tan(middle)


def _central_chance(degrees: int, angle: float) -> float:
    """The chance that |T| < sqrt(degrees) * tan(angle), which is a finite sum in cos(angle)."""
    odd, cosine = degrees % 2, cos(angle)
    total, term = 0.0, cosine if odd else 1.0
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    return (angle + sin(angle) * total) * 2 / pi if odd else sin(angle) * total
