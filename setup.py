"""Make the package's description from the README. All else is in pyproject.toml.

A package index has none of the files beside the README, so its pictures and links would be broken.
"""

import re
from pathlib import Path

_RELATIVE = r"(?!https?://)"
_PICTURE = rf"""!\[[^\]]*\]\({_RELATIVE}[^)]*\)|<img\s[^>]*src=["']{_RELATIVE}[^>]*>"""
_LINK = rf"\[([^\]]*)\]\({_RELATIVE}[^)]*\)"
_WHERE_THE_MANUAL_IS = (
    "The manual and this page's pictures come with the source distribution. "
    "Unpack it, and begin at `README.md`."
)


def standing_alone(readme: str) -> str:
    """Return the text without its local pictures, and with its local links as plain words."""
    text = re.sub(_LINK, r"\1", re.sub(_PICTURE, "", readme))
    return re.sub(r"\n\s*\n", "\n\n", f"{text}\n\n{_WHERE_THE_MANUAL_IS}\n")


if __name__ == "__main__":
    from setuptools import setup

    setup(
        long_description=standing_alone(Path("README.md").read_text(encoding="utf-8")),
        long_description_content_type="text/markdown",
    )
