"""What the package says of itself. `tests/studies/install.py` builds and installs it."""

import json
import re
import runpy
import tomllib
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

import sandbox

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
standing_alone = runpy.run_path(str(ROOT / "setup.py"))["standing_alone"]


def addresses(markdown):
    return re.findall(r"""(?:href|src|srcset)=["']([^"']*)""", MarkdownIt().render(markdown))


def test_the_description_needs_no_file_beside_it():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert "docs/using/install.md" in [each.partition("#")[0] for each in addresses(readme)]
    assert all(each.startswith("https://") for each in addresses(standing_alone(readme)))


@pytest.mark.parametrize(
    ("readme", "alone"),
    [
        ("See [the\nlab](docs/research/lab.md#top).", "See the\nlab."),
        ("One\n\n![A coast](a.gif)\n\nTwo", "One\n\nTwo"),
        ('One\n\n[<img alt="A tree" src="a.png">](a.md)\n\nTwo', "One\n\nTwo"),
        ("[Qt](https://example.org) stays", "[Qt](https://example.org) stays"),
    ],
)
def test_the_description_keeps_the_words_of_the_readme(readme, alone):
    assert standing_alone(readme).startswith(f"{alone}\n\nThe manual")


def test_the_citation_agrees_with_the_package():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))
    assert citation["abstract"] == PROJECT["description"]
    for key in ("version", "keywords", "license"):
        assert citation[key] == PROJECT[key]


def test_a_save_and_a_sweep_record_the_version_that_made_them(tmp_path):
    def read(path):
        return json.loads(path.read_bytes())

    sandbox.start(ROOT / "tests/frozen/houses.json").save(tmp_path / "again.json")
    sandbox.sweep("houses", seeds=1, steps=2, jobs=1, saves=True, out=tmp_path / "sweep")
    (of_sweep,) = (tmp_path / "sweep/saves").glob("*.json")
    assert read(ROOT / "tests/frozen/houses.json")["app"] != PROJECT["version"]
    assert read(tmp_path / "again.json")["app"] == read(of_sweep)["app"] == PROJECT["version"]
    assert read(tmp_path / "sweep/sweep.json")["versions"]["demiurge"] == PROJECT["version"]
