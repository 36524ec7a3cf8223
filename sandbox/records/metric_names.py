"""What to say of a name that is no metric's."""

from collections.abc import Collection

from ..errors import quoted, unknown


def unknown_metric(word: str, known: Collection[str], what: str = "metric") -> str:
    """Suggest a gene's mean or a locus's frequency for its bare name, or else a similar name."""
    bare = word.strip().lower()
    for meant in (f"mean_{bare}", f"{bare}_frequency"):
        if meant in known:
            return f"unknown {what} {quoted(word)}; did you mean {meant!r}?"
    return unknown(what, word, known)
