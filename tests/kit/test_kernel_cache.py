"""A damaged compile cache costs one compilation, and nothing else."""

import errno
import importlib
import os
import sys
import time

import pytest

from sandbox.compiler import decorators as compiling
from sandbox.compiler.folders import cache_folder
from sandbox.compiler.pruning import prune


def doubled(number):
    return 2 * number


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    cache_folder.cache_clear()
    yield
    cache_folder.cache_clear()


def is_compiled_anew(number=21):
    """Call the kernel as a new process would."""
    kernel = compiling.kernel(doubled)
    assert kernel(number) == 2 * number
    return bool(kernel.dispatcher.stats.cache_misses)


def zeroed_in_the_middle(content):
    third = len(content) // 3
    return content[:third] + bytes(third) + content[2 * third :]


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda content: content[:100], zeroed_in_the_middle]
)
def test_a_damaged_file_is_compiled_again_and_replaced(tmp_path, damage):
    assert is_compiled_anew()
    [file] = tmp_path.rglob("*.nbc")
    file.write_bytes(damage(file.read_bytes()))
    assert is_compiled_anew()
    assert not is_compiled_anew()


def test_the_code_of_another_signature_is_not_used(tmp_path):
    assert is_compiled_anew(21)
    [for_int] = tmp_path.rglob("*.nbc")
    assert is_compiled_anew(0.25)
    [for_float] = set(tmp_path.rglob("*.nbc")) - {for_int}
    for_float.write_bytes(for_int.read_bytes())
    assert is_compiled_anew(0.25)


def test_a_full_disk_does_not_stop_a_kernel(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    assert is_compiled_anew()


def test_a_reloaded_module_does_not_run_its_older_code(tmp_path, monkeypatch):
    source = "from sandbox.kit.kernels import kernel\nSIZE = {}\n@kernel\ndef size(): return SIZE\n"
    (tmp_path / "reloaded.py").write_text(source.format(2))
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("reloaded")
    assert module.size() == 2
    (tmp_path / "reloaded.py").write_text(source.format(30))
    assert importlib.reload(module).size() == 30
    del sys.modules["reloaded"]


KERNEL_FILE = "turn.step-12.py311.0123456789ab.nbc"


def left_for(days, root, *names):
    """Make these files, and date them and their folders so many days back."""
    then = time.time() - days * 24 * 60 * 60
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
        for path in (root / name, *(root / name).parents):
            if root in path.parents:
                os.utime(path, (then, then))
    return {root / name for name in names}


def files_in(root):
    return {path for path in root.rglob("*") if path.is_file()}


def test_compiling_deletes_what_was_replaced_a_month_ago_or_has_lain_for_a_year(tmp_path):
    kept = left_for(20, tmp_path, f"rules.turn-{'a' * 16}/{KERNEL_FILE}", f"notes/ice-{'a' * 16}")
    kept |= left_for(25, tmp_path, f"rules.turn-{'b' * 16}/{KERNEL_FILE}")
    kept |= left_for(300, tmp_path, f"seldom.opened-{'a' * 16}/{KERNEL_FILE}")
    gone = left_for(40, tmp_path, f"rules.turn-{'c' * 16}/{KERNEL_FILE}", f"notes/ice-{'b' * 16}")
    gone |= left_for(40, tmp_path, f"rules.turn-{'a' * 16}/turn.step-12.py310.ba9876543210.nbc")
    gone |= left_for(400, tmp_path, f"biots-{'a' * 16}/rules_{'0' * 40}/turn.step-9.py311.nbi")
    assert is_compiled_anew()
    assert files_in(tmp_path) & (kept | gone) == kept
    assert not (tmp_path / f"rules.turn-{'c' * 16}").exists()
    assert not (tmp_path / f"biots-{'a' * 16}").exists()


def test_nothing_of_the_user_s_is_deleted_however_old(tmp_path):
    theirs = left_for(
        4000,
        tmp_path,
        f"their_project_{'0' * 40}/model.step-3.py311.1.nbc",
        f"backup-{'a' * 16}/thesis.txt",
        f"backup-{'a' * 16}/{KERNEL_FILE}",
        f"a_file-{'a' * 16}",
        "notes/shopping.txt",
    )
    prune(tmp_path)
    assert files_in(tmp_path) == theirs


def test_a_kernel_that_is_still_used_is_kept_however_long_ago_it_was_compiled(tmp_path):
    assert is_compiled_anew()
    [file] = files_in(tmp_path)
    left_for(400, tmp_path, file.relative_to(tmp_path))
    assert not is_compiled_anew()
    os.utime(file, (0, file.stat().st_mtime))  # as on a disk that does not record reading
    prune(tmp_path)
    assert not is_compiled_anew()
