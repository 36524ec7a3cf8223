"""Run the installer's own Python: directly on Windows, and under wine elsewhere.

What wine lacks is added to wine's own folder, so the files that are shipped stay as they came.
"""

import os
import shutil
import sys
from pathlib import Path

from tools import conda_install, kept, run

ICU = 78
# The ICU functions that Qt expects Windows to have.
_CONVERTER_FUNCTIONS = """
    UCNV_FROM_U_CALLBACK_SUBSTITUTE UCNV_TO_U_CALLBACK_SUBSTITUTE ucnv_cbFromUWriteUChars
    ucnv_cbToUWriteUChars ucnv_close ucnv_countAvailable ucnv_fromUCountPending ucnv_fromUnicode
    ucnv_getAvailableName ucnv_getFromUCallBack ucnv_getMaxCharSize ucnv_getName
    ucnv_getStandardName ucnv_getToUCallBack ucnv_open ucnv_reset ucnv_setFromUCallBack
    ucnv_setToUCallBack ucnv_toUCountPending ucnv_toUnicode
"""


class Windows:
    def __init__(self, work: Path) -> None:
        # A setting of numba's would change which kernels are compiled, or where.
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")
        }
        self._wine = [] if sys.platform == "win32" else ["wine"]
        if self._wine:
            self.environment |= {
                "WINEPREFIX": str(work / "wine"),
                "WINEDEBUG": "-all",
                # No .NET, browser, menu entries or debugger. Python hangs in wine's WMI.
                "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe,_wmi.pyd=;"
                "ucrtbase=n,b",
            }
            kept(work / "wine", self._make_prefix, Path(__file__))

    def python(self, home: Path, *arguments: str | Path) -> str:
        """Run the Python in the folder `home`, and return what it printed."""
        return run(*self.command(home / "python.exe", "-B", *arguments), env=self.environment)

    def command(self, program: str | Path, *arguments: str | Path) -> list[str | Path]:
        """What starts a Windows program, if it is given `environment`."""
        return [*self._wine, program, *map(self._text, arguments)]

    def _text(self, value: str | Path) -> str:
        return f"Z:{value}" if self._wine and isinstance(value, Path) else str(value)

    def _make_prefix(self, prefix: Path) -> None:
        run("wine", "winecfg", "-v", "win10", env=self.environment)
        system, extras = prefix / "drive_c/windows/system32", prefix / "extras"
        conda_install(extras, "--no-deps", "ucrt", f"icu={ICU}")
        for name in ("ucrtbase", f"icuuc{ICU}", f"icudt{ICU}"):
            shutil.copyfile(extras / f"Library/bin/{name}.dll", system / f"{name}.dll")
        converters = {name: f"icuuc{ICU}.{name}_{ICU}" for name in _CONVERTER_FUNCTIONS.split()}
        _write_forwarder(system / "icuuc.dll", converters)
        random_bytes = {"ProcessPrng": "advapi32.SystemFunction036"}
        _write_forwarder(system / "bcryptprimitives.dll", random_bytes)


def _write_forwarder(dll: Path, targets: dict[str, str]) -> None:
    """Write a DLL whose functions are those of other DLLs."""
    exports = dll.with_suffix(".def")
    exports.write_text("EXPORTS\n" + "".join(f"{k} = {v}\n" for k, v in targets.items()))
    run("ld", "-m", "i386pep", "--shared", "--entry=0", "-o", dll, exports)
