"""Write a scenario's file."""

from pathlib import Path

from msgspec.structs import replace

from ...catalog import LISTINGS, load_world
from ...engine.origin import AnyOrigin
from ...errors import SandboxError
from ...kit.params import as_dict
from ...util.files import MEGABYTE, StrPath, write
from ..scenario import MAX_SCENARIO, scenario_text
from ..sources import launch


def write_scenario(origin: AnyOrigin, path: StrPath) -> None:
    """Write the scenario, if it opens. It states every parameter, so defaults may change later."""
    folder = Path(path).resolve().parent
    if any(folder == listing.scenarios.resolve() for listing in LISTINGS.values()):
        raise SandboxError("that folder holds the built-in lessons; save yours in another")
    defaults = as_dict(load_world(origin.world).params())
    origin = replace(origin, params=defaults | origin.params)
    text = scenario_text(origin).encode()
    if len(text) > MAX_SCENARIO:
        limit = MAX_SCENARIO // MEGABYTE
        raise SandboxError(f"a scenario is limited to {limit} MB; save this as a world instead")
    launch(origin)
    write(path, text)
