"""The ways to be born and to die, and the running totals of a run."""

from sandbox.kit.ecosystem import causes
from sandbox.kit.ecosystem.causes import BY_HAND, KILLING, OLD_AGE_DEATH, STARVATION, Cause
from sandbox.kit.ecosystem.tables import Table
from sandbox.kit.metrics import Metric
from sandbox.kit.report import SHARED_OPERATORS

OPERATORS = Table(SHARED_OPERATORS)
BY_SPLIT = OPERATORS.add("split")
BY_MATING = OPERATORS.add("mating")


def _total(name: str, title: str, help: str) -> Metric:
    return Metric(name, title, f"{help} A total since the start.")


_STARVATIONS = _total(
    "starvations", "Starvations", "Deaths from lack of energy, whatever used it up."
)
_OLD_AGE = _total("old_age_deaths", "Deaths of old age", "Deaths at the end of a lifespan.")

FATES = Table[Cause](BY_HAND)
STARVED = FATES.add(STARVATION._replace(total=_STARVATIONS))
OLD_AGE = FATES.add(OLD_AGE_DEATH._replace(total=_OLD_AGE))
KILLED = FATES.add(KILLING._replace(total=_total("kills", "Kills", "Deaths from a bite.")))
DROWNED = FATES.add(Cause("drowned", "drowned", "#33BBEE", blame=causes.DROWNED))
FELL = FATES.add(Cause("fell from a cliff", "fell from a cliff", blame=causes.STRANDED))
STRANDED = FATES.add(Cause("stranded", "got stranded", "#C98A5B", blame=causes.STRANDED))
METEOR = FATES.add(Cause("meteor", "died in a meteor's blast", "#EE7733", blame=causes.METEOR))
LAVA = FATES.add(Cause("lava", "died in lava", "#882255", blame=causes.VOLCANO))
POISONINGS = _total(
    "poisonings",
    "Poisonings",
    "Deaths from the poison. It is undefined in a world that has had no poison, "
    "and has no locus for resistance.",
)
POISONED = FATES.add(Cause("poisoned", "got poisoned", "#AA3377", POISONINGS, blame=causes.POISON))
CAUSES = tuple(cause.name for cause in FATES)

# The kernels count each of these in a field of the tally, and the deaths of each cause in
# `died_of`.
COUNTED = (
    _total("creature_turns", "Creature-turns", "Turns taken by creatures."),
    _total("births", "Births", "Young born."),
    _total("sexual_births", "Sexual births", "Young born of two parents."),
    _total("deaths", "Deaths", "Of any cause but removal by hand."),
    _total("rafts", "Rafts", "Crossings of the sea."),
    _total("stillbirths", "Stillbirths", "Young lost at birth, to defects or to their blood."),
    _total("sexual_stillbirths", "Sexual stillbirths", "Stillbirths of young with two parents."),
)
TOTALS = (*COUNTED, *(cause.total for cause in FATES if cause.total))
# Every save holds these, and the others once they are above zero.
FIRST_TOTALS = (
    *("creature_turns", "births", "sexual_births", "deaths"),
    *("kills", "starvations", "old_age_deaths", "rafts"),
)
