"""Check what a lesson says of specimens, against its world and its own steps."""

from string import ascii_uppercase
from typing import Any

from ..engine.lesson import AnswerKey, Lesson, LessonStep
from ..engine.lesson_specimens import Specimens
from ..errors import SandboxError, unknown
from ..kit.ecosystem.field_guide import HasFieldGuide
from ..kit.ecosystem.genetics import HasGenetics
from ..kit.world import AnyWorld


def check_specimens(world: AnyWorld, params: Any, specimens: Specimens) -> None:
    has_dna = isinstance(world, HasGenetics) and world.is_diploid(params)
    if not (has_dna and isinstance(world, HasFieldGuide)):
        raise SandboxError("specimens need a world with species and pairs of chromosomes")
    assert isinstance(world, HasGenetics)
    named = [locus.name for locus in world.named_loci(params)]
    genes = [each.gene for each in world.loci if each.gene == each.name]
    for trait in specimens.traits:
        if trait.gene not in (*genes, *named):
            raise SandboxError(unknown("gene or locus", trait.gene, [*genes, *named]))
        if trait.gene in genes and not (trait.words and trait.above):
            raise SandboxError(f"{trait.gene} is a number, so it needs above, and two words")
        if trait.gene in named and (trait.words or trait.above):
            raise SandboxError(f"{trait.gene} has words of its own, so it takes no words or above")


def check_use_of_specimens(lesson: Lesson, step: LessonStep) -> None:
    kinship = step.key.specimens if step.key else ""
    if not (step.specimens or step.asks_of_specimens):
        return
    if lesson.specimens is None:
        raise SandboxError("a step with specimens or a tree needs a [lesson.specimens] table")
    if step.asks_of_specimens and (step.prediction or step.specimens not in ("traits", "dna")):
        raise SandboxError(
            'a question on the specimens needs specimens = "traits" or "dna", and is no prediction'
        )
    if step.cross:
        raise SandboxError("a step can show a cross or specimens, but not both")
    if kinship and step.key != AnswerKey(specimens=kinship):
        raise SandboxError("an answer that is read from the specimens takes no other key")
    if step.tree and (step.choices or step.unit or not step.question):
        raise SandboxError("a tree needs a question, with no choices or unit")
    if (kinship == "dna tree") != (step.tree and step.key is not None):
        raise SandboxError('the key for a tree, and for no other answer, is "dna tree"')
    others = tuple(ascii_uppercase[1 : lesson.specimens.count])
    if kinship == "sister" and step.choices != others:
        raise SandboxError(f"the choices for the sister of A must be {', '.join(others)}")
