"""Node, Java and native bots, packed as people pack them."""

import platform
import stat
import tarfile

import pytest

from cardpit.packing import Manifest, pack_path, unpack
from tests.languages import executable, jar
from tests.sdk.packing.uploads import (
    BOT,
    either_archive,
    elf,
    files_in,
    jar_of,
    noted,
    pack,
    refusal,
    tar_header,
    tar_of,
    zip_header,
    zip_of,
)

SCRIPT = b"console.log('caf\xc3\xa9');\n"
WINDOWS = b"MZ\x90\0\3\0\0\0" + bytes(120) + b"PE\0\0"
MACOS = b"\xcf\xfa\xed\xfe\x0c\0\0\1" + bytes(60)


@pytest.mark.parametrize(
    ("data", "name", "runtime", "entry"),
    [
        (SCRIPT, "shark (1).JS", "node", "bot.js"),
        (SCRIPT, "shark.mjs", "node", "bot.mjs"),
        (b"#!/usr/bin/env node\n" + SCRIPT, "shark", "node", "bot.js"),
        (jar_of(), "shark-1.0-all.jar", "java", "bot.jar"),
        (jar_of(), "shark.zip", "java", "bot.jar"),
        (elf(), "a.out", "native", "bot"),
        (elf(), "bot.py", "native", "bot"),
        (b"MZ = 1\n", "bot.py", "python", "bot.py"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_file_is_a_whole_bot(data, name, runtime, entry):
    package = pack(data, name)
    assert (package.runtime, package.entry, files_in(package)) == (runtime, entry, {entry: data})
    assert pack(package.data).data == package.data


@either_archive
@pytest.mark.parametrize(
    ("files", "runtime", "entry"),
    [
        ({"bot.js": SCRIPT, "odds.js": SCRIPT, "train.py": BOT}, "node", "bot.js"),
        ({"bot.js": SCRIPT, "bot.py": BOT}, "python", "bot.py"),
        ({"bot.js": SCRIPT, "old/bot.py": BOT}, "node", "bot.js"),
        ({"shark.py": BOT, "chart.js": SCRIPT, "bot": b"notes"}, "python", "bot.py"),
        ({"package.json": b'{"main": "./a/b"}', "a/b.js": SCRIPT, "c.js": b""}, "node", "a/b.js"),
        ({"package.json": b"{", "index.js": SCRIPT, "c.js": b""}, "node", "index.js"),
        ({"shark.js": SCRIPT, "node_modules/x/bot.py": BOT}, "node", "shark.js"),
        ({"target/shark.jar": jar_of(), "pom.xml": b""}, "java", "target/shark.jar"),
        ({"Bot.JAR": jar_of(), "lib/grpc.jar": jar_of()}, "java", "Bot.jar"),
        (
            {"shark": elf(), "libodds.so.1": elf(), "shark.c": b"", "shark.o": elf()},
            "native",
            "shark",
        ),
        ({"cardpit.toml": b'entry = "b"', "a": elf(), "b": elf()}, "native", "b"),
    ],
)
def test_the_runtime_follows_from_the_files(archive_of, files, runtime, entry):
    package = pack(archive_of({f"mine/{name}": data for name, data in files.items()}))
    assert (package.runtime, package.entry) == (runtime, entry)
    assert pack(package.data).data == package.data


@pytest.mark.parametrize(
    ("data", "name", "words"),
    [
        (WINDOWS, "bot.exe", "a Windows program. Build it for Linux"),
        (MACOS, "bot", "a macOS program. Build it for Linux"),
        (b"\xca\xfe\xba\xbe\0\0\0\2" + bytes(60), "bot", "a macOS program"),
        (zip_of({"bot.exe": WINDOWS, "grpc.dll": WINDOWS}), "bot.zip", "`bot.exe` is a Windows"),
        (tar_of({"bot": MACOS}), "bot.tgz", "`bot` is a macOS program"),
        (b"\0asm\1\0\0\0", "bot.wasm", "WebAssembly"),
        (elf(abi=9), "bot", "BSD"),
        (elf(kind=1), "bot.o", "object file"),
        (elf(start=0), "libbot.so", "a library"),
        (zip_of({"cardpit.toml": b'entry = "go"', "go": b"#!/bin/sh"}), "bot.zip", "a script"),
        (zip_of({"a": elf(), "b": elf()}), "bot.zip", "more than one bot"),
        (zip_of({"a.js": SCRIPT, "b.js": SCRIPT}), "bot.zip", "Name the main one bot.js"),
        (zip_of({"a.js": b"", "b.js": b"", "package.json": b"{,}"}), "bot.zip", "not valid JSON"),
        (b"let x: number", "bot.ts", "compiled to JavaScript"),
        (b"class Bot {}", "Bot.java", "compiled to a jar"),
        (b"package main", "bot.go", "compiled to a Linux executable"),
        (b"\xca\xfe\xba\xbe\0\0\0\x3d", "Bot.class", "must be put in a jar"),
        (jar_of(b"Manifest-Version: 1.0\n"), "bot.jar", "no Main-Class"),
        (jar_of(b"Main-Class: Mian\n"), "bot.jar", "`Mian`, but holds no such class"),
        (jar_of()[:-30], "bot.jar", "damaged"),
        (zip_of({"bot.jar": b"version https://git-lfs"}), "bot.zip", "cannot be read as a jar"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_could_not_start_is_named(data, name, words):
    assert words in refusal(data, name)


def test_a_package_knows_the_java_or_cpu_that_it_needs():
    assert [pack(data).needs for data in (jar(), executable(), BOT)] == [
        "17",
        platform.machine(),
        "",
    ]
    assert pack(jar_of(release=21)).needs == "21"
    assert [pack(elf(machine=number)).needs for number in (183, 9)] == ["aarch64", "ELF machine 9"]


def test_a_main_class_may_be_wrapped_or_named_in_the_manifest(tmp_path):
    assert pack(jar_of(b"main-class: shark.Ma\r\n in\r\n")).needs == "17"
    files = {"cardpit.toml": b'entry = "a.jar:shark.Main"', "a.jar": jar_of(b"")}
    assert unpack(pack(zip_of(files)).data, tmp_path) == Manifest("a.jar", "shark.Main", "java")


def test_only_a_native_entry_is_executable_whatever_the_archive_said(tmp_path):
    files = {tar_header("bot", mode=0o600): elf(), tar_header("tool", mode=0o4777): elf()}
    unpack(pack(tar_of(files)).data, tmp_path)
    modes = [stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("bot", "tool")]
    assert modes == [0o755, 0o644]


def test_an_executable_for_another_loader_gets_a_note():
    assert noted(pack(elf() + b"/lib/ld-musl-x86_64.so.1\0"), "ld-musl", "statically")
    assert pack(executable(), "bot").notes == ()


def test_node_modules_is_kept_without_its_links_to_tools(tmp_path):
    files = {"bot.js": SCRIPT, "node_modules/odds/cli.js": b"as it is\r\n"}
    link, target = "node_modules/.bin/odds", "../odds/cli.js"
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    (tmp_path / link).parent.mkdir()
    (tmp_path / link).symlink_to(target)
    for package in (
        pack_path(tmp_path),
        pack(tar_of(files | {tar_header(link, type=tarfile.SYMTYPE, linkname=target): b""})),
        pack(zip_of(files | {zip_header(link, external_attr=stat.S_IFLNK << 16): target})),
    ):
        assert files_in(package) == files
        assert noted(package, "node_modules/.bin")


def test_packages_that_are_links_get_advice():
    link = tar_header("node_modules/odds", type=tarfile.SYMTYPE, linkname=".pnpm/odds")
    assert "npm install" in refusal(tar_of({"bot.js": SCRIPT, link: b""}))


def test_a_package_that_was_not_sent_gets_a_note():
    files = {"bot.js": SCRIPT, "package.json": b'{"dependencies": {"odds": "1", "@a/b": "2"}}'}
    package = pack(zip_of(files | {"node_modules/@a/b/package.json": b"{}"}))
    assert noted(package, "node_modules lacks `odds`.")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_script_saved_on_windows(encoding):
    saved = SCRIPT.decode().replace("\n", "\r\n").encode(encoding)
    assert files_in(pack(saved, "bot.js")) == {"bot.js": SCRIPT}
