"""Text helpers: counts and shares in words, and cleaning what a user has typed or pasted."""

import re
import unicodedata

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# A soft hyphen, a space of no width, a word joiner, a byte order mark, and marks of direction.
_INVISIBLE = re.compile(r"[\u00ad\u200b\u2060\ufeff\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """Write a share from 0 to 1 in per cent. Only exactly 0 is "0%", and only 1 is "100%"."""
    rounded = f"{share:.0%}"
    if 0 < share < 1 and rounded in ("0%", "100%"):
        return "<1%" if rounded == "0%" else ">99%"
    return rounded


def tidy(text: str) -> str:
    """Normalise typed or pasted text, so that texts which look the same are equal.

    The result is one line, with single plain spaces, composed accents and no invisible characters.
    """
    if not (text.isascii() and text.isprintable()):  # a save has millions of plain lines
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def is_name(text: str) -> bool:
    """Whether text can serve as a name: something shows, and it has no control character.

    `str.isprintable` would refuse a no-break space, and the joiners of Persian words and of emoji.
    """
    refused = ("Cc", "Cs", "Zl", "Zp")
    has_control = any(unicodedata.category(letter) in refused for letter in text)
    return bool(tidy(text)) and not has_control and not _UNPRINTABLE.search(text)


def printable(text: str) -> str:
    """Replace each character that XML, HTML, a table or UTF-8 cannot hold with U+FFFD."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)
