"""Reads from an executable's header which system and CPU it was built for."""

import re
import struct

from cardpit.archives.members import Member
from cardpit.archives.messages import BadUpload, Notes, quoted

HEAD = 4096
ELF_MAGIC = b"\x7fELF"
BUILD_FOR_LINUX = "Build it for Linux, statically linked if you can."

_FOREIGN = {
    rb"(?s)MZ.{0,62}\0": "a Windows program",
    rb"[\xce\xcf]\xfa\xed\xfe|\xfe\xed\xfa[\xce\xcf]": "a macOS program",
    # A Java class begins alike, but has a larger number where this counts its CPUs.
    rb"\xca\xfe\xba[\xbe\xbf]\0\0\0[\x01-\x1f]": "a macOS program",
    rb"\0asm": "WebAssembly",
}
# By ELF's machine number and word size, as `uname -m` names them.
_CPUS = {
    (3, 32): "i686",
    (21, 64): "ppc64le",
    (22, 64): "s390x",
    (40, 32): "armv7l",
    (62, 64): "x86_64",
    (183, 64): "aarch64",
    (243, 64): "riscv64",
    (258, 64): "loongarch64",
}
_LINUX_ABIS = (0, 3)
_EXECUTABLE, _SHARED = 2, 3
_UNUSUAL_LOADER = re.compile(rb"/(?:lib/ld-musl|nix/store/|system/bin/linker)[!-~]*")


def foreign_program(head: bytes) -> str | None:
    """What to call a program that was built for some other system."""
    return next((name for magic, name in _FOREIGN.items() if re.match(magic, head)), None)


def is_program(head: bytes) -> bool:
    """For any system, so that one for the wrong system is refused as that."""
    return head.startswith(ELF_MAGIC) or foreign_program(head) is not None


def cpu_of(head: bytes) -> str | None:
    """None unless this is the start of an ELF file."""
    if not head.startswith(ELF_MAGIC) or len(head) < 64:
        return None
    (machine,) = struct.unpack_from(f"{_byte_order(head)}H", head, 18)
    return _CPUS.get((machine, 32 * head[4]), f"ELF machine {machine}")


def check_executable(file: Member, path: str, notes: Notes) -> str:
    """Refuses what Linux could not start, and returns the CPU that the rest needs."""
    head = file.head(HEAD)
    if problem := _why_not_for_linux(head):
        raise BadUpload(f"{quoted(path)} is {problem}, not a Linux executable. {BUILD_FOR_LINUX}")
    if loader := _UNUSUAL_LOADER.search(head):
        notes.add(
            "The executable needs the loader {}, which few arenas have. Link it statically.",
            loader[0].decode(),
        )
    return str(cpu_of(head))


def _why_not_for_linux(head: bytes) -> str | None:
    if not head.startswith(ELF_MAGIC):
        return foreign_program(head) or ("a script" if head[:2] == b"#!" else "some other file")
    if len(head) < 64 or head[4] not in (1, 2):
        return "a damaged binary file"
    if head[7] not in _LINUX_ABIS:
        return "a program for BSD or another Unix"
    address = "I" if head[4] == 1 else "Q"
    kind, start = struct.unpack_from(f"{_byte_order(head)}H6x{address}", head, 16)
    return None if kind in (_EXECUTABLE, _SHARED) and start else "a library or an object file"


def _byte_order(head: bytes) -> str:
    return ">" if head[5] == 2 else "<"
