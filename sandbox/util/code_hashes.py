"""Hashes of Python code. They do not depend on where a package lies, or on its line endings."""

import ast
import hashlib
import io
import sys
import tokenize
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from importlib.util import resolve_name
from itertools import islice
from pathlib import Path

LIBRARY_FILES = 100  # a package with more is a library, whose own imports are not followed
# Demiurge and what it runs on are compared by other means.
_PLATFORM = {"sandbox", "numpy", "numba", "msgspec", *sys.stdlib_module_names}


def hash_of_files(files: Mapping[str, Path]) -> str:
    """Hash files under these names. Sweeps and saves have stored this hash, so it cannot change."""
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        digest.update(repr((name, path.read_bytes().splitlines())).encode())
    return digest.hexdigest()


def files_of(package: str, pattern: str = "*.py") -> dict[str, Path]:
    """The files of a package that has been imported, by their paths within it."""
    module = sys.modules[package]
    files = {
        path.relative_to(folder).as_posix(): path
        for folder in getattr(module, "__path__", ())
        for path in Path(folder).rglob(pattern)
    } or {"": Path(module.__file__ or "")}
    # Editors keep hidden copies.
    return {name: path for name, path in files.items() if path.is_file() and "/." not in f"/{name}"}


def hash_of_code(module: str) -> str:
    """Hash all the code and data that an imported module depends on, leaving out comments.

    That is its whole top-level package, the modules that it imports from other packages, and its
    data: any file of its package whose suffix the code mentions.
    """
    package = module.partition(".")[0]
    own = {name: _without_comments(path) for name, path in files_of(package).items()}
    text = repr(own)
    data = {
        name: path
        for name, path in files_of(package, "*").items()
        if path.suffix not in (".py", ".pyc") and (path.suffix or path.name) in text
    }
    others = {
        name: _without_comments(path)
        for name, path in _imported_by(module).items()
        if name.partition(".")[0] != package
    }
    parts = sorted(own.items()), sorted(others.items()), hash_of_files(data)
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _imported_by(module: str) -> dict[str, Path]:
    """The source of each module that importing this one imports, directly or not."""
    found: dict[str, Path] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        package, loaded = name.partition(".")[0], sys.modules.get(name)
        file = getattr(loaded, "__file__", None) or ""
        if name in found or package in _PLATFORM or not file.endswith(".py"):
            continue
        found[name] = Path(file)
        if package == module.partition(".")[0] or not _is_library(package):
            waiting.append(name.rpartition(".")[0])
            with suppress(SyntaxError):  # it has been edited since it was imported
                statements = ast.parse(found[name].read_bytes()).body
                waiting += _imports_in(statements, getattr(loaded, "__package__", ""))
    return found


def _is_library(package: str) -> bool:
    folders = getattr(sys.modules.get(package), "__path__", ())
    sources = (path for folder in folders for path in Path(folder).rglob("*.py"))
    return any(islice(sources, LIBRARY_FILES, None))


def _imports_in(nodes: Iterable[ast.AST], package: str) -> Iterator[str]:
    """The names that are imported outside functions. Some are not modules."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            yield from (parent, *(f"{parent}.{alias.name}" for alias in node.names))
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
            yield from _imports_in(ast.iter_child_nodes(node), package)


def _without_comments(path: Path) -> list[str]:
    text = path.read_text("utf-8-sig", errors="replace")
    lines = text.split("\n")
    with suppress(SyntaxError, tokenize.TokenError):  # a file that is never imported may be broken
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                row, column = token.start
                lines[row - 1] = lines[row - 1][:column]
    return [line.rstrip() for line in lines if line.strip()]
