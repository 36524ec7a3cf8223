import pytest

import sandbox
from sandbox import SandboxError
from sandbox.catalog import load_world
from sandbox.storage.library import clean_name

PERSIAN = "\u06af\u0631\u06af\u200c\u0647\u0627"  # its joiner is part of the spelling
PASTED = [
    ("Canis\N{NO-BREAK SPACE}lupus", "Canis lupus"),
    ("\ufeffCanis\N{NARROW NO-BREAK SPACE}lu\N{SOFT HYPHEN}pus\u200b", "Canis lupus"),
    (PERSIAN, PERSIAN),
]


@pytest.mark.parametrize(("pasted", "name"), PASTED)
def test_a_pasted_name_is_the_name_that_it_looks_like(pasted, name):
    run = sandbox.start("islands", seed=1, width=640, height=640, map="plain", founders=5)
    run.edit("rename", species=0, name=pasted)
    assert list(run.species["name"]) == [name]
    assert clean_name(pasted) == name


@pytest.mark.parametrize("name", ["\u200b", "a\x07b"])
def test_a_name_must_show(name):
    with pytest.raises(SandboxError):
        clean_name(name)


def test_a_pasted_genome_may_hold_invisible_characters():
    form = load_world("islands").genome
    assert form.parse("size:\u00a0120\u200b\nalways -> re\u00adst") == form.parse(
        "size: 120\nalways -> rest"
    )
