"""Check a lesson's crosses and its mystery against the world that must breed them."""

from typing import Any

from ..engine.lesson import AnswerKey, LessonStep
from ..engine.lesson_crosses import Cross, Mystery, Specimen
from ..errors import SandboxError, blaming, quoted, unknown
from ..kit.ecosystem.genetics import HasGenetics, Locus
from ..kit.world import AnyWorld

NO_MYSTERY = "mystery = true needs a [lesson.mystery] table"


def check_cross(world: AnyWorld, params: Any, cross: Cross, mystery: Mystery | None) -> None:
    genetics = _genetics_of(world, params)
    if cross.mystery:
        if mystery is None:
            raise SandboxError(NO_MYSTERY)
        if cross.parents or cross.loci:
            raise SandboxError("a mystery has its own lines, so it takes no parents or loci")
        return
    if len(cross.parents) < 2:
        raise SandboxError("a cross needs two parents, the mother first, or else mystery = true")
    _check_specimens(genetics, params, cross.parents)
    for name in cross.loci:
        _locus_named(genetics, params, name)


def check_mystery(world: AnyWorld, params: Any, mystery: Mystery) -> None:
    genetics = _genetics_of(world, params)
    if not genetics.has_sexes(params):
        raise SandboxError('a mystery needs genetics = "two sexes"')
    _check_specimens(genetics, params, mystery.forms)
    names: dict[object, str] = {}  # of the patterns, by all that crosses can show of them
    for pattern in mystery.patterns:
        locus = _locus_named(genetics, params, pattern.locus)
        if locus.recessive is None and len(mystery.forms) < 3:
            raise SandboxError(f"neither allele of {locus.name} is dominant, so give three forms")
        if pattern.name in names.values():
            raise SandboxError(f"the name {quoted(pattern.name)} is used twice")
        hidden = None if locus.recessive is None else locus.recessive ^ pattern.swapped
        if (twin := names.setdefault((hidden, locus.is_sex_linked), pattern.name)) != pattern.name:
            raise SandboxError(f"no cross can tell {quoted(twin)} from {quoted(pattern.name)}")


def check_mystery_key(step: LessonStep, mystery: Mystery | None) -> None:
    if mystery is None:
        raise SandboxError(NO_MYSTERY)
    if step.key != AnswerKey(mystery=True):
        raise SandboxError("an answer with mystery = true takes no other key")
    for pattern in mystery.patterns:
        if pattern.name not in step.choices:
            raise SandboxError(
                f"the choices must name every pattern, and lack {quoted(pattern.name)}"
            )


def _genetics_of(world: AnyWorld, params: Any) -> HasGenetics[Any]:
    if not (isinstance(world, HasGenetics) and world.is_diploid(params)):
        raise SandboxError("crosses need a world whose creatures have pairs of chromosomes")
    return world


def _check_specimens(
    genetics: HasGenetics[Any], params: Any, specimens: tuple[Specimen, ...]
) -> None:
    for at, specimen in enumerate(specimens):
        if specimen.name in (each.name for each in specimens[:at]):
            raise SandboxError(f"the name {quoted(specimen.name)} is used twice")
        with blaming(quoted(specimen.name)):
            genetics.fitted(params, specimen.genome)


def _locus_named(genetics: HasGenetics[Any], params: Any, name: str) -> Locus:
    known = {locus.name: locus for locus in genetics.named_loci(params)}
    if name not in known:
        raise SandboxError(unknown("locus", name, known))
    return known[name]
