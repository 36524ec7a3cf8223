"""A genome in the Designer: the body that it makes, and what its rules can do."""

from collections.abc import Mapping, Sequence

from sandbox.errors import SandboxError
from sandbox.kit.ecosystem.design import NEVER, blockers
from sandbox.kit.ecosystem.rules import TARGET_BITS, TERM_SHIFT, Rule, RuleGenome

from ..genetics.bodies import creatures_with
from ..genetics.fitting import fitted
from ..genetics.genome import FORM
from ..model import words
from ..model.genes import CARNIVORY, GENE_NAMES
from ..model.habitats import FLIER_LIFT
from ..model.params import IslandsParams
from ..model.records import Record, constants_of
from ..model.words import BITE, CAN_AIM, EAT, FOOD, MEAT, PLANTS, VERB_HAS_TARGET
from ..rules.body import develop_all

POOR_DIGESTION = 0.3  # of a meal's energy
SURE_VERBS = (words.REST, words.TURN_LEFT, words.TURN_RIGHT)  # these never fail


def is_possible(action: int) -> bool:
    verb = action >> TERM_SHIFT
    return bool(not VERB_HAS_TARGET[verb] or CAN_AIM[verb, action & TARGET_BITS])


def blocked_by(rules: Sequence[Rule], ending: Sequence[int]) -> dict[int, int]:
    """Find the rules that an earlier one stands in the way of, if these verbs always work."""
    sometimes = words.SOMETIMES << TERM_SHIFT
    return blockers(rules, lambda action: action >> TERM_SHIFT in ending, random=(sometimes,))


class Design:
    """A genome, and what follows from its genes and its rules."""

    def __init__(self, genome: RuleGenome, params: IslandsParams) -> None:
        self.genome, self.genes, self.params = genome, genome.values, params
        self.constants = constants_of(params, 0)
        try:
            packed = fitted(FORM.text(FORM.pack(genome)), params)
        except SandboxError:  # the Designer says why, since it knows the line
            packed = FORM.pack(genome)
        self._rows, _ = creatures_with([packed])
        self.body = self.body_with({})
        self.can_fly = bool(self.body["lift"] >= FLIER_LIFT)
        self.blocked = blocked_by(genome.rules, SURE_VERBS)
        self.actions = {
            (action >> TERM_SHIFT, action & TARGET_BITS)
            for index, (condition, action) in enumerate(genome.rules)
            if index not in self.blocked and condition != NEVER and is_possible(action)
        }
        self.verbs = {verb for verb, _ in self.actions}
        takes_any, self.carnivory = (EAT, FOOD) in self.actions, self.genes[CARNIVORY] / 100
        self.eats_plants = takes_any or (EAT, PLANTS) in self.actions
        self.eats_meat = (
            BITE in self.verbs
            or (EAT, MEAT) in self.actions
            or (takes_any and self.genes[CARNIVORY] >= params.meat_threshold)
        )
        self.from_plants = (1 - self.carnivory) * (1 - params.mixed_diet_loss * self.carnivory)
        self.from_meat = params.meat_yield * self.carnivory
        self.grazes = self.eats_plants and self.from_plants >= POOR_DIGESTION

    def body_with(self, genes: Mapping[str, int]) -> Record:
        """Develop the body that it would have if these genes had other values."""
        rows = self._rows.copy()
        for name, value in genes.items():
            rows["genes"][0, GENE_NAMES.index(name)] = value
        develop_all(self.constants, rows)
        return rows[0]
