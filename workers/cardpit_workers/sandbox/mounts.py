"""The files that a bot sees: the system's libraries, and its own runtime but no other.

An interpreter goes to a neutral path, since a home folder is closed to the bot's user. Python's
packages are bound one by one, so the rest of the environment, and of a checkout, stays out of
sight.
"""

import site
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from cardpit.runtimes.launching import interpreter

HOME = PurePosixPath("/runtime/python")
PACKAGES = PurePosixPath("/runtime/packages")
NODE = PurePosixPath("/runtime/node")
JAVA = PurePosixPath("/runtime/java")

MODULES = (
    *("cardpit", "cardpit_engine", "phevaluator"),
    *("grpc", "google.protobuf", "google._upb", "typing_extensions"),
    "numpy",
)
SYSTEM_LIBRARIES = ("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache")
# Debian keeps some of Node's built-in modules outside the program.
NODE_BUILT_INS = ("/usr/share/nodejs",)

Binds = dict[PurePosixPath, Path]
"""The host's file or folder that appears at each path inside."""


@dataclass(frozen=True)
class Runtime:
    binds: Binds = field(default_factory=dict)
    command: tuple[str, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)

    def mounts(self, hidden: Iterable[Path]) -> list[str]:
        """Bubblewrap's arguments. `hidden` folders are covered if they lie within a bound one."""
        installed = map(Path, site.getsitepackages([sys.prefix, sys.base_prefix]))
        private = {folder.resolve() for folder in (*hidden, *installed) if folder.is_dir()}
        outermost = sorted(one for one in private if private.isdisjoint(one.parents))
        binds = _in_place(SYSTEM_LIBRARIES) | self.binds
        binds = {path: binds[path] for path in binds if binds.keys().isdisjoint(path.parents)}
        arguments = []
        # Bubblewrap would make missing parents private, and so close them to the bot's user.
        for parent in sorted({parent for target in binds for parent in target.parents[:-1]}):
            arguments += ["--dir", str(parent)]
        for target, source in binds.items():
            arguments += ["--ro-bind", str(source), str(target)]
            for folder in outermost:
                if folder.is_relative_to(source):
                    cover = str(target / folder.relative_to(source))
                    arguments += ["--tmpfs", cover, "--remount-ro", cover]
        return arguments


def find(name: str) -> Runtime:
    """Raises CannotStart if it is not installed."""
    return {"python": _python, "node": _node, "java": _java, "native": Runtime}[name]()


def _python() -> Runtime:
    binds = {HOME / "bin/python3": interpreter("python").resolve(), **dict(_packages())}
    for name in ("lib", sys.platlibdir):
        binds[HOME / name] = Path(sys.base_prefix, name).resolve()
    paths = {"LD_LIBRARY_PATH": f"{HOME}/lib", "PYTHONHOME": str(HOME), "PYTHONPATH": str(PACKAGES)}
    return Runtime(binds, (f"{HOME}/bin/python3", "-S"), paths)


def _packages() -> Iterator[tuple[PurePosixPath, Path]]:
    for module in MODULES:
        if (spec := find_spec(module)) is None:
            continue
        *parents, _ = module.split(".")
        source = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)])))
        # A wheel keeps the C libraries that it brings in a folder beside the package.
        for part in (source, source.with_name(f"{source.name}.libs")):
            if part.exists():
                yield PACKAGES.joinpath(*parents, part.name), part.resolve()


def _node() -> Runtime:
    program = interpreter("node").resolve()
    binds = {NODE / "bin/node": program, **_in_place(NODE_BUILT_INS)}
    libraries = program.parent.parent / "lib"
    if any(libraries.glob("libnode.so*")):  # most builds are one file, but conda's is not
        binds[NODE / "lib"] = libraries.resolve()
    return Runtime(binds, (f"{NODE}/bin/node",), {"LD_LIBRARY_PATH": f"{NODE}/lib"})


def _java() -> Runtime:
    program = interpreter("java").resolve()
    home = program.parent.parent
    binds = {JAVA / "bin/java": program}
    for folder in (home / "lib", home / "conf"):
        if folder.is_dir():
            binds[JAVA / folder.name] = folder.resolve()
            # Distributions keep Java's settings under /etc, and link to them.
            links = (path.readlink() for path in folder.rglob("*") if path.is_symlink())
            binds |= _in_place(str(link) for link in links if link.is_absolute())
    # With no /proc, the loader cannot find the libraries that lie beside the program.
    return Runtime(binds, (f"{JAVA}/bin/java",), {"LD_LIBRARY_PATH": f"{JAVA}/lib"})


def _in_place(paths: Iterable[str]) -> Binds:
    return {PurePosixPath(path): Path(path).resolve() for path in paths if Path(path).exists()}
