"""Check a build's machine code without running it: the processor, the oldest system, the libraries."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import lief

from packager.targets import GLIBC, MACOS, BuildError, Target, numbers

_BINARY = re.compile(r"python3$|.*\.(so|so\.[\d.]+|dylib|dll|pyd|exe)$")
# What every desktop of the kind has. For Linux, that is what manylinux wheels rely on.
_SYSTEM_LIBRARY = {
    "linux": r"(ld-linux-[\w-]+|lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+|util))\.so\.\d",
    "darwin": r"/usr/lib/.*|/system/library/.*",
    "win32": r"""api-ms-win-.*|(advapi32|bcrypt|bcryptprimitives|crypt32|dbghelp|dxgi|iphlpapi|kernel32
        |msvcrt|ntdll|ole32|oleaut32|rpcrt4|secur32|setupapi|shell32|shlwapi|user32|userenv|version|winmm
        |ws2_32)\.dll""",
}


class Binary(NamedTuple):
    platform: str
    needs: list[str]
    oldest_system: tuple[int, ...] = ()
    is_signed: bool = True


def prune_and_check(target: Target, python: Path) -> None:
    """Delete CPython's shared libraries that nothing needs, and refuse what could not load."""
    binaries = {
        path: read(path)
        for path in python.rglob("*")
        if _BINARY.match(path.name) and path.is_file()
    }
    needed = {_name(need) for binary in binaries.values() for need in binary.needs}
    for path in list(binaries):
        is_shared = path.parent == python / target.shared_libraries
        if is_shared and not path.name.startswith("python") and _name(path.name) not in needed:
            path.unlink()
            del binaries[path]
    present = {_name(path.name) for path in binaries}
    faults = [
        f"{path.relative_to(python)} {fault}"
        for path, binary in binaries.items()
        for fault in faults_of(binary, target, present)
    ]
    if faults:
        raise BuildError("\n".join([f"the build for {target.name} would not run:", *faults]))


def faults_of(binary: Binary, target: Target, present: set[str]) -> Iterator[str]:
    if binary.platform != target.name:
        yield f"is for {binary.platform}"
    if binary.oldest_system[:2] > numbers(MACOS if target.system == "darwin" else GLIBC):
        yield f"needs version {'.'.join(map(str, binary.oldest_system))} of the system"
    if not binary.is_signed:
        yield "has no signature"
    for need in binary.needs:
        is_system = re.fullmatch(_SYSTEM_LIBRARY[target.system], need.lower(), re.VERBOSE)
        if not is_system and _name(need) not in present:
            yield f"needs {need}"


def read(path: Path) -> Binary:
    lief.logging.disable()
    content = str(path)
    if lief.is_elf(content) and (elf := lief.ELF.parse(content)):
        versions = [
            numbers(found[1])
            for library in elf.symbols_version_requirement
            for symbol in library.get_auxiliary_symbols()
            if (found := re.fullmatch(r"GLIBC_([\d.]+)", str(symbol.name)))
        ]
        needs = [str(name) for name in elf.libraries]
        return Binary(
            f"linux-{_cpu(elf.header.machine_type.name)}", needs, max(versions, default=())
        )
    if lief.is_pe(content) and (pe := lief.PE.parse(content)):
        needs = [str(each.name) for each in pe.imports]
        return Binary(f"win32-{_cpu(pe.header.machine.name)}", needs)
    if lief.is_macho(content) and (fat := lief.MachO.parse(content)):
        macho = fat.take(lief.MachO.Header.CPU_TYPE.ARM64) or fat.at(0)
        assert macho
        needs = [each.name for each in macho.libraries if each.command != each.TYPE.ID_DYLIB]
        oldest = tuple(macho.build_version.minos) if macho.build_version else ()
        platform = f"darwin-{_cpu(macho.header.cpu_type.name)}"
        return Binary(platform, needs, oldest, macho.has_code_signature)
    raise BuildError(f"{path} is not a program or a library")


def _cpu(name: str) -> str:
    return {"X86_64": "x64", "AMD64": "x64", "AARCH64": "arm64"}.get(name, name.lower())


def _name(library: str) -> str:
    return PurePosixPath(library).name.lower()
