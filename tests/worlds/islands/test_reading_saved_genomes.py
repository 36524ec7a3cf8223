"""A genome as a save writes it is read by a quicker way than one that is typed."""

import pytest

import sandbox
from sandbox.errors import GenomeError
from sandbox.worlds.islands.genetics.genome import FORM
from sandbox.worlds.islands.model.words import MAX_RULES

RULE = "always -> move"


@pytest.mark.parametrize("genetics", ["haploid", "diploid", "two sexes"])
def test_both_ways_read_the_same(genetics):
    run = sandbox.start("islands", seed=1, genetics=genetics)
    run.advance(300)
    texts = set(run.population["genome"])
    assert len(texts) > 10
    for text in texts:
        assert FORM.text(FORM.parse(text)) == text
        assert FORM.parse(f"# typed\n{text}") == FORM.parse(text)


@pytest.mark.parametrize(
    ("lines", "mistake"),
    [
        (["size: 100", "size: 120", RULE], "size is given twice"),
        (["size: 100"], "at least one rule"),
        ([RULE] * (MAX_RULES + 1), f"at most {MAX_RULES} rules"),
        (["size: 100", "always -> sing"], "sing"),
    ],
)
def test_a_mistake_among_plain_lines_is_still_explained(lines, mistake):
    with pytest.raises(GenomeError, match=mistake):
        FORM.parse("\n".join(lines))
