"""Changing a world's parameters, as a later version might."""

import msgspec

from sandbox.catalog import load_world


def redeclare(monkeypatch, world, **defaults):
    """Give parameters other defaults. For a new declaration, give a pair: a type and a default."""
    world = load_world(world)
    kinds = {each.name: each.type for each in msgspec.structs.fields(world.params)}
    fields = [
        (name, *given) if isinstance(given, tuple) else (name, kinds[name], given)
        for name, given in defaults.items()
    ]
    declared = msgspec.defstruct("Redeclared", fields, bases=(world.params,), module=__name__)
    monkeypatch.setitem(globals(), "Redeclared", declared)  # for pickle
    monkeypatch.setattr(world, "params", declared)
