"""Whether the crosses that a pupil makes fit their true ratios, and rule out the false ones."""

from collections import Counter

from sandbox.analysis.genomes.mystery import Puzzle
from sandbox.analysis.genomes.punnett import punnett_square
from sandbox.analysis.genomes.tally import Tally, outcomes_of
from sandbox.engine.lesson_crosses import MysteryCross, seed_for
from sandbox.lessons.variants import handout_of

from .support import Lesson, each_seed, scenario, tell

# What the steps ask for, in their order: each line with itself, both F1s, and then an F2.
CROSSES = ((0, 0), (1, 1), (0, 1), (1, 0), (2, 2))


def first_broods(run, lesson, seed):
    """The tally of the first brood of each step that has given parents, by the step's title."""
    world, params, tallies = run.world, run.params, {}
    for number, step in enumerate(lesson.steps, 1):
        if (cross := step.cross) and not cross.mystery:
            texts = [parent.genome for parent in cross.parents[:2]]
            parents = [world.karyotype(world.fitted(params, text)) for text in texts]
            loci = [locus for name in cross.loci for locus in world.loci if locus.name == name]
            square = punnett_square(world, parents, loci)
            brood = world.cross(params, *texts, cross.young, seed_for(seed, "step", number))
            young = list(map(square.phenotype, outcomes_of(square, brood)))
            tallies[step.title] = Tally.of(square.chances(square.phenotype), young)
    return {title: tally for title, tally in tallies.items() if tally.degrees_of_freedom}


def crosses_of_a_pupil(seed):
    """The pupil's pattern, the patterns that the crosses allow, and each tally of a true ratio."""
    run, lesson = Lesson("mendel", seed).simulation, handout_of(scenario("mendel")).lesson
    puzzle = Puzzle(run.world, run.params, lesson.mystery, seed)
    young = lesson.steps[-1].cross.young
    crosses = [MysteryCross(*stocks, young) for stocks in CROSSES]
    litters = [(cross, puzzle.breed(cross, at)) for at, cross in enumerate(crosses, 1)]
    allowed = [
        pattern.name
        for pattern in lesson.mystery.patterns
        if not any(puzzle.trial(pattern, *each).impossible for each in litters)
    ]
    own = lesson.mystery.pattern_of(seed)
    tallies = {"The mystery's F2": puzzle.trial(own, *litters[-1]).tally}
    return own.name, allowed, tallies | first_broods(run, lesson, seed)


def mendel(options):
    owns, alloweds, tallies = zip(*each_seed(options, crosses_of_a_pupil), strict=True)
    for title in tallies[0]:
        tell(f"{title}: χ² rejects the true ratio", [not each[title].fits for each in tallies])
    is_solved = [allowed == [own] for own, allowed in zip(owns, alloweds, strict=True)]
    tell("Only the pupil's own pattern is left", is_solved)
    for name, count in sorted(Counter(owns).items()):
        print(f"  {name}: {count}")


STUDIES = {"mendel": mendel}
