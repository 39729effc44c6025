"""What Python lacks on Windows. `findfn.base.system` has the same names for every system."""

import ctypes
import msvcrt
import os
import subprocess
import sys
from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID
from pathlib import Path
from typing import Any

from findfn.base.drafts import DRAFT

# Elsewhere, this tells mypy to read no further.
assert sys.platform == "win32"

_READ, _READ_ATTRIBUTES, _SYNCHRONIZE = 0x80000000, 0x80, 0x100000
_SHARE_ALL, _OPEN_EXISTING, _WAIT_TIMEOUT = 7, 3, 258
_FOLDERS_TOO, _LINK_ITSELF, _NAME_SURROGATE = 0x2000000, 0x200000, 0x20000000
# File times count steps of 100 ns from 1601.
_STEPS_TO_1970 = 116_444_736_000_000_000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateFileW.argtypes = LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE
_kernel.CreateFileW.restype = _kernel.OpenProcess.restype = ctypes.c_ssize_t


def usable_cores() -> int:
    ours, systems = ctypes.c_size_t(), ctypes.c_size_t()
    _kernel.GetProcessAffinityMask(HANDLE(-1), ctypes.byref(ours), ctypes.byref(systems))
    return ours.value.bit_count() or os.cpu_count() or 1


def is_running(pid: int) -> bool:
    if not (process := _kernel.OpenProcess(_SYNCHRONIZE, False, DWORD(pid))):
        return False
    waited: int = _kernel.WaitForSingleObject(HANDLE(process), 0)
    _kernel.CloseHandle(HANDLE(process))
    return waited == _WAIT_TIMEOUT


def spawn_options(is_polite: bool = False) -> dict[str, Any]:
    # The child of a process that has no console would open a window for one.
    hidden = subprocess.STARTUPINFO(dwFlags=subprocess.STARTF_USESHOWWINDOW)
    priority = subprocess.BELOW_NORMAL_PRIORITY_CLASS * is_polite
    return {"startupinfo": hidden, "creationflags": priority}


def file_stamp(path: str, follow_links: bool = False) -> tuple[int, ...]:
    """Python's `st_ctime` is the time of creation here, but NTFS keeps that of the last change too."""
    descriptor = _open(path, _READ_ATTRIBUTES, _FOLDERS_TOO | _LINK_ITSELF * (not follow_links))
    try:
        status, basic = os.fstat(descriptor), (ctypes.c_int64 * 5)()
        handle = HANDLE(msvcrt.get_osfhandle(descriptor))
        _kernel.GetFileInformationByHandleEx(handle, 0, basic, ctypes.sizeof(basic))
    finally:
        os.close(descriptor)
    return status.st_size, status.st_mtime_ns, (basic[3] - _STEPS_TO_1970) * 100, status.st_ino


def is_link(entry: os.DirEntry[str]) -> bool:
    """Junctions too, but not OneDrive's placeholders, which are reparse points of another sort."""
    return bool(entry.stat(follow_symlinks=False).st_reparse_tag & _NAME_SURROGATE)


def open_shared(path: Path) -> int:
    return _open(str(path), _READ, 0)


def unlink_shared(path: Path) -> None:
    """A mapped file may keep its name to the end, so it first takes one that nobody looks for."""
    if path.suffix != DRAFT:
        path = path.replace(path.with_name(path.name + DRAFT))
    try:
        path.unlink()
    except PermissionError:
        # It goes when its last reader lets go.
        os.close(os.open(path, os.O_RDONLY | os.O_TEMPORARY))


def _open(path: str, access: int, flags: int) -> int:
    handle = _kernel.CreateFileW(path, access, _SHARE_ALL, None, _OPEN_EXISTING, flags, None)
    if handle == -1:
        code = ctypes.get_last_error()
        raise OSError(None, ctypes.FormatError(code), path, code)
    return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)
