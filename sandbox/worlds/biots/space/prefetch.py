"""Load the next biots' rows into the processor's cache early. It changes no result.

On a large field, waiting for those rows would take a third of the time.
"""

from sandbox.compiler.decorators import inlined, prefetch

from ..model.kinds import TREES
from .field import Field, Rows
from .grid import cell_at, layer_of

_LEAD = 3  # in biots, between one stage and the next


@inlined
def prefetch_biots(field: Field, ordered: Rows, index: int, count: int) -> None:
    """Prefetch for the biots after `index`, in three stages, as each row points to the next."""
    if index + 3 * _LEAD >= count:
        return
    prefetch(field.things, ordered[index + 3 * _LEAD].slot, 0)

    biot = field.things[ordered[index + 2 * _LEAD].slot]
    cell = cell_at(field.settings, biot.x, biot.y)
    prefetch(field.lives, biot.life, 0)
    for row in range(-1, 2):
        prefetch(field.cells, cell + row * field.settings.columns, 0)

    biot = field.things[ordered[index + _LEAD].slot]
    life = field.lives[biot.life]
    prefetch(field.rules, life.first, 0)
    prefetch(field.rules, life.first + life.length - 1, 0)
    prefetch(
        field.things, field.cells[cell_at(field.settings, biot.x, biot.y)].first[layer_of(TREES)], 0
    )
