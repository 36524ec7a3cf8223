"""The population as an HTML page: a card for each genome, with its portrait and carriers."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from numpy.typing import NDArray
from PySide6.QtCore import QBuffer

from sandbox.util.text import printable

from ..view.scene import WorldScene

MAX_CARDS = 500
MAX_CARRIERS = 10  # listed on one card
SIDE, PIXEL_RATIO = 96, 2

_STYLE = """
:root { color-scheme: light dark; --line: #8885; }
body { font: 15px system-ui, sans-serif; margin: 2rem; }
main { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(32rem, 1fr)); }
article { border: 1px solid var(--line); border-radius: 8px; padding: 1rem; overflow-x: auto; }
header { display: flex; gap: 1rem; align-items: center; }
header img { width: 96px; }
header p { margin: 0.25rem 0; }
h2 { font-size: 1.1rem; margin: 0; }
pre { margin: 0.5rem 0; white-space: pre-wrap; overflow-wrap: anywhere; }
table { border-collapse: collapse; font-size: 13px; }
th, td { border-top: 1px solid var(--line); padding: 2px 8px; text-align: right; }
"""

Living = Mapping[str, NDArray[Any]]


def gallery_page(title: str, living: Living, scene: WorldScene) -> str:
    """Make a self-contained HTML page of the living, with the most common genome first."""
    carriers: dict[str, list[int]] = {}
    for row, genome in enumerate(living["genome"]):
        carriers.setdefault(genome, []).append(row)
    shown = sorted(carriers, key=lambda genome: -len(carriers[genome]))[:MAX_CARDS]
    count = f"Living: {len(living['id']):,}. Different genomes: {len(carriers):,}."
    if len(shown) < len(carriers):
        count += f" These are the {len(shown)} commonest; the exported table has them all."
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>",
        f"<h1>{escape(title)}</h1>\n<p>{count}</p>\n<main>",
        *(line for genome in shown for line in _card(genome, carriers[genome], living, scene)),
        "</main>\n</html>\n",
    ]
    return printable("\n".join(lines))


def _card(genome: str, rows: list[int], living: Living, scene: WorldScene) -> Iterator[str]:
    form = scene.session.world.genome
    name = escape(
        form.label(form.parse(genome)).capitalize() or f"Individual {living['id'][rows[0]]}"
    )
    yield "<article>\n<header>"
    if portrait := scene.portrait(genome, None, SIDE, PIXEL_RATIO):
        portrait.save(buffer := QBuffer(), "PNG")
        picture = b64encode(buffer.data().data()).decode()
        yield f'<img alt="{name}" src="data:image/png;base64,{picture}">'
    yield f"<div><h2>{name}</h2><p>{len(rows):,} living with this genome</p></div>\n</header>"
    yield f"<pre>{escape(genome)}</pre>\n<table>"
    names = [each for each in living if each != "genome"]
    yield "<tr>" + "".join(f"<th>{escape(each)}</th>" for each in names) + "</tr>"
    for row in rows[:MAX_CARRIERS]:
        yield "<tr>" + "".join(f"<td>{_cell(living[each][row])}</td>" for each in names) + "</tr>"
    yield "</table>"
    if len(rows) > MAX_CARRIERS:
        yield f"<p>and {len(rows) - MAX_CARRIERS:,} more</p>"
    yield "</article>"


def _cell(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else escape(str(value))
