"""Joining words into a sentence."""

from collections.abc import Sequence


def listed(items: Sequence[str]) -> str:
    """Join some items as in "fins, necks and wings"."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
