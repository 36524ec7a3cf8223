"""Convert a world's parameters to the named tuple that its kernels take."""

from typing import TypeVar

from ..params import Params

Config = TypeVar("Config")


def make_config(config: type[Config], params: Params, **derived: object) -> Config:
    """Fill each field of `config` from `derived`, or else from the parameter of the same name."""
    # Each value gets its field's type: a ratio given as the int 0 would recompile the kernels.
    values = (
        kind(derived[name] if name in derived else getattr(params, name))
        for name, kind in config.__annotations__.items()
    )
    return config(*values)
