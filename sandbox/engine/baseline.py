"""What a stored world means by a parameter that it does not state.

Stored worlds and digests depend on these values, so lines are added here and never changed.
"""

from collections.abc import Iterable, Mapping

from ..catalog import load_world
from ..kit.params import Parameter, Value, is_on, parameters
from ..kit.world import AnyWorld

# The defaults of version 0.1.0, which format 1 left out of its files.
FORMAT_1: dict[str, dict[str, Value]] = {
    "biots": {
        "mutation": True,
        "mutation_rate": 1.0,
        "drift": True,
        "speciation": True,
        "frog_eggs": True,
        "manna": False,
        "solid_bodies": False,
        "width": 1600,
        "height": 1200,
        "starting_trees": 240,
        "season_length": 250,
        "reach": 25,
        "population_limit": 250000,
        "founders": 6,
        "head_start_mate": True,
        "head_start_split": True,
        "head_start_eat": True,
        "head_start_move": True,
        "drift_every": 2000,
        "drift_founders": 3,
        "manna_rate": 1.0,
        "manna_life": None,
        "manna_fungi": 0.01,
        "body_genes": False,
        "trait_mutation": 0.1,
        "upkeep": 0.0,
        "digestion": 0.0,
        "handling": 0,
        "chewing": 0,
        "fathers_share": 0.0,
        "mutation_crowd": 0,
        "crowding": 0.0,
        "parasites": 0.0,
        "territory": 0.0,
        "home_range": 100,
        "dispersal": 0.0,
        "tree_disease": 0.0,
        "dead_wood": False,
        "ripening_poison": False,
        "thorns": 0,
        "diet_records": False,
        "flipping": False,
        "carrying": False,
        "climbing": False,
        "either_or": False,
        "moon": False,
        "compass": False,
        "rains": False,
        "ranged_sight": False,
        "woodcraft": False,
        "kinship": False,
    },
    "maze": {
        "columns": 20,
        "rows": 20,
        "generator": "random",
        "block_ratio": 0.25,
        "gene_size": None,
        "optimize": True,
        "generation_limit": 500,
        "stop_at_target": True,
        "population": 100,
        "survival_ratio": 0.3,
        "new_gene_ratio": 0.1,
        "crossover": "random",
        "population_mutation_ratio": 0.3,
        "gene_mutation_ratio": 0.05,
        "lock_count": 2,
        "selection": True,
        "crowding": True,
        "crowding_radius": 1.5,
        "dead_ends": True,
        "dead_end_delay": 4,
        "auto_mutate": False,
        "redraw_ratio": 0.05,
        "redraw_block_ratio": 0.3,
    },
    "houses": {
        "width": 8,
        "height": 8,
        "diagonals": False,
        "generations": 1000,
        "entry_x": 0,
        "entry_y": None,
        "population": 100,
        "mutation_rate": 0.1,
        "paste_in_place": False,
        "selection": True,
        "restarts": True,
        "patience": 100,
        "goal": 0,
    },
    "ice": {
        "ball": 15,
        "threshold": True,
        "check_ic": True,
        "threshold_fitness": 50,
        "population": 20,
        "survival": 0.5,
        "selection": True,
        "crossover_rate": 0.3,
        "delete_weight": 3.0,
        "reroll_weight": 1.0,
        "move_weight": 1.0,
        "insert_weight": 1.0,
        "split_share": 0.5,
        "founder_genes": 20,
        "founder_spread": 5,
        "founder_tries": 6,
    },
    "orbiters": {
        "goal": "endurance",
        "system": "classic",
        "waves": 20,
        "orbiters": 30,
        "speed": 100.0,
        "max_steps": 50000,
        "stop_at_goal": False,
        "selection": True,
        "survival": 0.5,
        "first_spread": 1.0,
        "angle_step": 0.25,
        "narrowing": 0.3,
        "widening": 5.0,
        "widening_chance": 0.15,
    },
}

# The metrics of version 0.2, for each world that has gained some since.
_GENES = ("size", "speed", "sight", "carnivory", "fur", "jaw", "coat", "armour")
_FIRST_METRICS = {
    "islands": {
        *("creatures", "species", "grazers", "scavengers", "hunters", "mean_rules"),
        *(f"mean_{gene}" for gene in _GENES),
        *("creature_turns", "births", "sexual_births", "deaths"),
        *("kills", "starvations", "old_age_deaths", "rafts"),
    },
}

# The versions whose defaults a scenario can ask for. The worlds declare those of the last.
VERSIONS = ("0.1", "0.2", "0.3")


def added(world: str) -> dict[str, Value]:
    """Return, for each parameter added to a world, the value at which it runs as it did before."""
    return {each.name: each.added[1] for each in _declared(world) if each.added}


def baseline(world: str) -> dict[str, Value]:
    """Return the values of the parameters that a save of this world may leave out."""
    return FORMAT_1.get(world, {}) | added(world)


def later_names(world: AnyWorld) -> set[str]:
    """Return the metrics and parameters whose names an older world may have given to a group."""
    metrics = {metric.name for metric in world.metrics}
    later = metrics - _FIRST_METRICS.get(world.name, metrics)
    declared = parameters(world.params).values()
    return later | {each.name for each in declared if each.added or each.needs}


def earlier_defaults(world: str, version: str) -> dict[str, Value]:
    """Return the values that make a world run as that version did, where they are not defaults."""
    later = VERSIONS[VERSIONS.index(version) + 1 :]
    return {
        each.name: value
        for each in _declared(world)
        for since, value in filter(None, (each.changed, each.added))
        if since in later and value != each.default
    }


def in_effect(
    world: str, params: Mapping[str, Value], usual: Mapping[str, Value]
) -> dict[str, Value]:
    """Return the parameters that are neither at their `usual` values nor behind a switch that is
    off.
    """
    declared = load_world(world).params
    idle = [each.name for each in _declared(world) if not is_on(declared, params, each.needs)]
    return {
        name: value
        for name, value in params.items()
        if name not in idle and (name not in usual or value != usual[name])
    }


def digested(world: str, params: Mapping[str, Value]) -> dict[str, Value]:
    """Return the parameters that a digest includes, so that adding one changes no older digest."""
    return in_effect(world, params, baseline(world))


def _declared(world: str) -> Iterable[Parameter]:
    return parameters(load_world(world).params).values()
