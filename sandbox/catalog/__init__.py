"""The installed worlds: those in the entry point group `demiurge.worlds`, ours included.

A world's code is imported only when the world is used, since that loads its kernels.
"""

import hashlib
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points, version
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from ..errors import SandboxError, quoted, unknown
from ..kit.listing import Listing
from ..kit.params import parameters
from ..kit.report import SHARED_CAUSES, SHARED_OPERATORS
from ..kit.world import AnyWorld, World
from ..util.code_hashes import files_of, hash_of_code, hash_of_files
from ..util.files import resource
from .checked_world import CheckedWorld, with_checks

GROUP = "demiurge.worlds"
PACKAGE = "demiurge-sandbox"
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}")
_SHARED_SUFFIXES = {".json", ".toml"}
_OUTSIDE_THE_CORE = ("worlds/", "ui/", "resources/", "saves/")  # as the package is installed


@dataclass(frozen=True, kw_only=True)
class InstalledWorld(Listing):
    """A world's listing, with its name, its plug-in and the paths of its files."""

    name: str
    plugin: str  # the package's name and version; empty for a world that comes with the app
    help: Path  # these three need not exist
    picture: Path
    scenarios: Path


class _Listings(Mapping[str, InstalledWorld]):
    """The listings by name, read at first use because a plug-in itself imports `sandbox`."""

    def __getitem__(self, name: str) -> InstalledWorld:
        return _installed()[0][name]

    def __iter__(self) -> Iterator[str]:
        return iter(_installed()[0])

    def __len__(self) -> int:
        return len(_installed()[0])


LISTINGS: Mapping[str, InstalledWorld] = _Listings()


def app_version() -> str:
    return version(PACKAGE)


def broken_worlds() -> Mapping[str, str]:
    """Why each world that could not be listed is left out, by its name."""
    return _installed()[1]


def find_world(name: str, plugin: str = "") -> InstalledWorld:
    """Find a world's listing. If it is missing, the error names the `plugin` that a file needs."""
    if name in LISTINGS:
        return LISTINGS[name]
    if name in broken_worlds():
        raise SandboxError(broken_worlds()[name])
    if plugin:
        raise SandboxError(
            f"the world {quoted(name)} needs the plug-in {quoted(plugin)}, which is not installed"
        )
    raise SandboxError(unknown("world", name, LISTINGS))


def load_world(name: str, plugin: str = "") -> AnyWorld:
    listing = find_world(name, plugin)
    try:
        return _import_world(listing)
    except (Exception, SystemExit) as error:
        if not listing.plugin or isinstance(error, MemoryError):
            raise
        raise SandboxError(_failure(name, listing.plugin, error)) from error


def code_digest(world: AnyWorld) -> str:
    """A hash of a plug-in's source as this process imported it; empty for one of our worlds."""
    return world.code_digest if isinstance(world, CheckedWorld) else ""


class Fingerprint(NamedTuple):
    """Hashes of a world's code, which show whether two processes would run it alike."""

    world: str
    rules: int
    app: str  # a hash of Demiurge's code, without the window and the other worlds
    plugin: str  # a hash of the plug-in's code and data and of what it imports, or ""


def fingerprint(name: str) -> Fingerprint:
    """Describe a world's code as this process imported it."""
    return Fingerprint(name, load_world(name).rules, *_hashes(LISTINGS[name]))


@cache
def _import_world(listing: InstalledWorld) -> AnyWorld:
    """Import a world, and check it for mistakes that would show up far from their cause."""
    world = resolve_name(listing.world)
    if not isinstance(world, World):
        raise TypeError(f"{listing.world} must be an instance of a World class")
    for needed in ("name", "params", "saved", "genome", "metrics"):
        if not getattr(world, needed, None):
            raise TypeError(f"the world must set `{needed}`")
    if world.name != listing.name:
        raise TypeError(f"the world's name must be {listing.name!r}, as its entry point's is")
    for field, shared in (("operators", SHARED_OPERATORS), ("causes", SHARED_CAUSES)):
        if tuple(getattr(world, field)[: len(shared)]) != shared:
            raise TypeError(f"`{field}` must begin with SHARED_{field.upper()}")
    parameters(type(world.params()))
    _hashes(listing)  # now, because the files may be edited while this process runs the old code
    if not listing.plugin:
        return world
    return with_checks(world, hash_of_files(files_of(re.split("[.:]", listing.world)[0])))


@cache
def _hashes(listing: InstalledWorld) -> tuple[str, str]:
    """A hash of our own code that a world runs on, and one of its plug-in's, if it has one."""
    module = listing.world.partition(":")[0]
    while module not in sys.modules:  # the world may be named with dots alone
        module = module.rpartition(".")[0]
    if listing.plugin:
        return _hash_of_core(), hash_of_code(module)
    own = hash_of_files(files_of(module.rpartition(".")[0]))
    return hashlib.sha256((_hash_of_core() + own).encode()).hexdigest(), ""


@cache
def _hash_of_core() -> str:
    files = files_of("sandbox")
    return hash_of_files({at: files[at] for at in files if not at.startswith(_OUTSIDE_THE_CORE)})


@cache
def _installed() -> tuple[dict[str, InstalledWorld], dict[str, str]]:
    found: dict[str, InstalledWorld] = {}
    broken: dict[str, str] = {}
    entries = [(_plugin_of(entry), entry) for entry in entry_points(group=GROUP)]
    if all(plugin for plugin, _ in entries):
        raise SandboxError("Demiurge's worlds are not registered; install Demiurge again")
    # Ours come first, so that no plug-in can take one of their names.
    for plugin, entry in sorted(entries, key=lambda pair: (pair[0], pair[1].name)):
        try:
            if entry.name in found:
                raise ValueError("another world has that name")
            found[entry.name] = _read_listing(entry, plugin)
        except (Exception, SystemExit) as error:
            broken[entry.name] = _failure(entry.name, plugin, error)
    return dict(sorted(found.items(), key=lambda pair: (pair[1].position, pair[0]))), broken


def _plugin_of(entry: EntryPoint) -> str:
    assert entry.dist
    return "" if entry.dist.name == PACKAGE else f"{entry.dist.name} {entry.dist.version}"


def _read_listing(entry: EntryPoint, plugin: str) -> InstalledWorld:
    name, listing = entry.name, entry.load()
    if not _NAME.fullmatch(name):
        raise ValueError("a world's name is a-z, then up to 39 of a-z, 0-9, _ and -")
    if not isinstance(listing, Listing):
        raise TypeError(f"{entry.value} must be a Listing")
    if _SHARED_SUFFIXES & set(listing.suffixes):
        raise ValueError("saves and scenarios already have that suffix")
    if plugin:
        folder = Path(import_module(entry.module).__file__ or "").parent
        help, picture, scenarios = folder / "help.md", folder / "picture.png", folder / "scenarios"
    else:
        help, picture = resource("help", f"{name}.md"), resource("pictures", f"{name}.png")
        scenarios = resource("scenarios", name)
    return InstalledWorld(
        listing.title,
        listing.blurb,
        listing.world,
        tuple(listing.suffixes),
        int(listing.position),
        name=name,
        plugin=plugin,
        help=help,
        picture=picture,
        scenarios=scenarios,
    )


def _failure(name: str, plugin: str, error: BaseException) -> str:
    source = f" of the plug-in {plugin}" if plugin else ""
    return f"the world {name}{source} cannot be loaded: {type(error).__name__}: {error}"
