"""The manual keeps up with the product."""

import re
from pathlib import Path

import pytest

from sandbox.catalog import LISTINGS, load_world
from sandbox.reference import page

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("name", LISTINGS)
def test_the_reference_is_what_the_declarations_say(name):
    written = (ROOT / "docs" / "reference" / f"{name}.md").read_text(encoding="utf-8")
    assert written == page(load_world(name)), "run scripts/make_reference.py"


def links(page):
    """The file and the heading that each of a page's links leads to."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / file).resolve() if file else page, part) for file, part in found]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    """The names by which GitHub links to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_its_heading(path):
    assert not [file for file, _ in links(path) if not file.exists()]
    assert not [(file, part) for file, part in links(path) if part and part not in anchors(file)]


def test_every_page_can_be_reached_from_the_index():
    reached, waiting = set(), [ROOT / "docs" / "README.md"]
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            if path.is_dir():
                waiting += path.glob("*.md")
            elif path.suffix == ".md":
                waiting += [file for file, _ in links(path)]
    pages = {path for path in (ROOT / "docs").rglob("*.md") if path.name != "help.md"}
    assert pages - reached == set()


def test_every_page_that_the_code_names_exists():
    folders = ("sandbox", "ui", "scripts", "tests", ".github")
    sources = [path for each in folders for path in (ROOT / each).rglob("*")]
    texts = [path.read_text(encoding="utf-8") for path in sources if path.suffix in (".py", ".yml")]
    named = set(re.findall(r"docs/[\w/-]+\.md", "\n".join(texts)))
    assert named
    assert not [path for path in named if not (ROOT / path).exists()]


def test_every_path_on_the_architecture_page_exists():
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    paths = re.findall(r"`([\w/]+(?:\.py|/))`", text)
    folders = [ROOT, *ROOT.glob("sandbox/worlds/*"), *ROOT.glob("ui/worlds/*")]
    assert paths
    assert not [path for path in paths if not any((each / path).exists() for each in folders)]
