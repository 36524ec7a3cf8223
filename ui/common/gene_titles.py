"""Labels for genes. A few names in a genome's text are too short to stand alone."""

from collections.abc import Iterable

_LONGER = {
    "coat": ("Coat shade", "from pale at 0 to dark at 100"),
    "memes": ("Number of rules", "its name in a table or a range is memes"),
}


def gene_title(name: str) -> str:
    return _LONGER[name][0] if name in _LONGER else name.capitalize()


def gene_notes(names: Iterable[str]) -> str:
    """A tooltip for a list of genes, which explains those that need it."""
    return "\n".join(": ".join(_LONGER[name]) for name in names if name in _LONGER)
