import pytest
import tskit

import sandbox
from sandbox.ui.export import menu
from tests.support.window import run_to, until

SMALL = {"map": "plain", "width": 800, "height": 800}
VCF, TREES = "The Living as VCF", "Tree Sequence"


def trigger(window, entry):
    [found] = [each for each in window.menus.export.actions() if each.iconText().startswith(entry)]
    found.trigger()


def test_the_menu_writes_what_a_script_gets(window, show, tmp_path, monkeypatch):
    def choose(parent, title, stem, kinds):
        [suffix] = kinds.values()
        return tmp_path / f"a{suffix}"

    monkeypatch.setattr(menu, "choose_save", choose)
    run_to(show("islands", **SMALL), 300)
    trigger(window, VCF)
    trigger(window, TREES)
    until(lambda: (tmp_path / "a.vcf").exists() and (tmp_path / "a.trees").exists())
    run = sandbox.start("islands", 1, **SMALL)
    run.advance(300)
    assert (tmp_path / "a.vcf").read_bytes() == run.vcf().encode()
    assert tskit.load(tmp_path / "a.trees").equals(run.tree_sequence(), ignore_timestamps=True)


@pytest.mark.parametrize("entry", [VCF, TREES])
def test_a_haploid_world_is_told_why_before_it_names_a_file(window, show, monkeypatch, entry):
    asked = []
    monkeypatch.setattr(menu, "choose_save", lambda *_: asked.append(True))
    show("islands", genetics="haploid", **SMALL)
    trigger(window, entry)
    until(lambda: window.errors)
    assert "these are haploid" in window.errors.pop()
    assert not asked
