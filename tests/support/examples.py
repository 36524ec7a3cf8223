"""The code of the worked studies."""

import re
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "docs" / "research" / "examples"


def blocks(page):
    text = (FOLDER / f"{page}.md").read_text(encoding="utf-8")
    return re.findall(r"```python\n(.*?)```", text, re.S)


def definitions(page):
    """The names that a page's first block defines."""
    exec(blocks(page)[0], names := {})
    return names
