"""The order in which things act, and the repacking that keeps neighbours together in memory."""

from sandbox.compiler.decorators import entry, inlined, inner

from ..model.kinds import BIOTS
from ..space.field import LAYERS, NONE, TILE_SHIFT, Field, Queues, Record, Rows
from ..space.grid import among, link
from .lifecycle import count_body


@inlined
def enqueue(item: Record, settings: Record, thing: Record, slot: int) -> None:
    item.id, item.slot = thing.id, slot
    item.tile = (thing.y >> TILE_SHIFT) * settings.tile_columns + (thing.x >> TILE_SHIFT)


@inner
def sort_queue(items: Rows, count: int, ordered: Rows, starts: Rows) -> None:
    """Sort `items` into `ordered` by tile, then by id. Ids in a tile are nearly sorted already."""
    for tile in range(len(starts)):
        starts[tile] = 0
    for index in range(count):
        starts[items[index].tile] += 1
    total = 0
    for tile in range(len(starts)):
        starts[tile], total = total, total + starts[tile]
    for index in range(count):
        tile = items[index].tile
        ordered[starts[tile]] = items[index]
        starts[tile] += 1
    for index in range(1, count):
        id, slot, tile = ordered[index].id, ordered[index].slot, ordered[index].tile
        place = index
        while place and (ordered[place - 1].tile == tile) & (ordered[place - 1].id > id):
            ordered[place] = ordered[place - 1]
            place -= 1
        ordered[place].id, ordered[place].slot = id, slot


@entry
def repack(things: Rows, lives: Rows, rules: Rows, field: Field, queues: Queues) -> None:
    """Copy every thing that is not GONE into an empty field, and count them."""
    tally = field.tally
    tally.things = tally.lives = tally.rules = 0
    tally.energy = tally.rule_count = tally.generations = 0
    for kind in range(len(tally.counts)):
        tally.counts[kind] = 0
    for trait in range(len(tally.traits)):
        tally.traits[trait] = tally.squared_traits[trait] = 0
    for group in LAYERS:
        count = 0
        for slot in range(len(things)):
            if among(group, things[slot].kind):
                enqueue(queues.others[count], field.settings, things[slot], slot)
                count += 1
        sort_queue(queues.others, count, queues.ordered, queues.tiles)
        for index in range(count):
            slot = tally.things
            field.things[slot] = things[queues.ordered[index].slot]
            tally.things += 1
            tally.counts[field.things[slot].kind] += 1
            link(field, slot)
            if field.things[slot].life != NONE:
                _repack_life(lives, rules, field, slot)


@inlined
def _repack_life(lives: Rows, rules: Rows, field: Field, slot: int) -> None:
    tally, thing = field.tally, field.things[slot]
    field.lives[tally.lives] = lives[thing.life]
    life = field.lives[tally.lives]
    for index in range(life.length):
        field.rules[tally.rules + index] = rules[life.first + index]
    thing.life, life.slot, life.first = tally.lives, slot, tally.rules
    tally.lives += 1
    tally.rules += life.length
    if among(BIOTS, thing.kind):
        tally.energy += thing.energy
        tally.rule_count += life.length
        tally.generations += life.generation
        count_body(tally, life, 1)
