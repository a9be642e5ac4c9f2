#!/usr/bin/env python3
"""Packs built binaries of pith: a wheel for each, and one npm package with them all."""

import argparse
import base64
import hashlib
import io
import json
import re
import sys
import tarfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
NAME = "pith-mcp"

# A file's content and its mode, by its path in an archive.
Files = dict[str, tuple[bytes, int]]


@dataclass(frozen=True)
class Binary:
    """A built binary, and what npm and pip call the machine that it runs on."""

    content: bytes
    file: str
    node: str
    wheel: str


def linux_tag(content: bytes, machine: str) -> str:
    """A wheel for the newest glibc that the binary names, or for every Linux if it names none."""
    minors = [int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)", content)]
    glibc = f"manylinux_2_{max([17, *minors])}_{machine}"
    return glibc if minors else f"{glibc}.musllinux_1_1_{machine}"


def read_binary(path: Path) -> Binary:
    """Tells the platform from the header, so that no binary can be packed under a wrong one."""
    content = path.read_bytes()

    def number(at: int, size: int) -> int:
        return int.from_bytes(content[at : at + size], "little")

    match content[:4], number(18, 2), number(4, 4):
        case b"\x7fELF", 0x3E, _:
            return Binary(content, "pith", "linux-x64", linux_tag(content, "x86_64"))
        case b"\x7fELF", 0xB7, _:
            return Binary(content, "pith", "linux-arm64", linux_tag(content, "aarch64"))
        case b"\xcf\xfa\xed\xfe", _, 0x01000007:
            return Binary(content, "pith", "darwin-x64", "macosx_10_12_x86_64")
        case b"\xcf\xfa\xed\xfe", _, 0x0100000C:
            return Binary(content, "pith", "darwin-arm64", "macosx_11_0_arm64")
    if content[:2] == b"MZ" and number(number(0x3C, 4) + 4, 2) == 0x8664:
        return Binary(content, "pith.exe", "win32-x64", "win_amd64")
    sys.exit(f"{path} is not a 64-bit program for Linux, macOS or Windows; give the file that cargo built")


def read_about() -> dict[str, str]:
    """The version, licence and description, which stand in the Cargo manifests alone."""
    shared = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]
    crate = tomllib.loads((ROOT / "crates" / NAME / "Cargo.toml").read_text("utf-8"))["package"]
    return {"version": shared["version"], "license": shared["license"], "description": crate["description"]}


def pack_npm(binaries: list[Binary], about: dict[str, str], out: Path) -> Path:
    """Writes the tarball that `npm install` and `npm publish` take."""
    commands = {NAME: "launch.cjs", "pith": "launch.cjs"}
    manifest = {"name": NAME, **about, "bin": commands, "engines": {"node": ">=18"}}
    files: Files = {
        "package.json": (json.dumps(manifest, indent=2).encode(), 0o644),
        "launch.cjs": ((HERE / "npm/launch.cjs").read_bytes(), 0o755),
        **{name: ((ROOT / name).read_bytes(), 0o644) for name in ("README.md", "LICENSE")},
        **{f"bin/{binary.node}/{binary.file}": (binary.content, 0o755) for binary in binaries},
    }
    path = out / f"{NAME}-{about['version']}.tgz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for name, (content, mode) in files.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size, entry.mode = len(content), mode
            archive.addfile(entry, io.BytesIO(content))
    return path


def pack_wheel(binary: Binary, about: dict[str, str], out: Path) -> Path:
    """Writes a wheel that installs the binary itself as `pith`."""
    stem = f"{NAME.replace('-', '_')}-{about['version']}"
    info = f"{stem}.dist-info"
    metadata = (
        f"Metadata-Version: 2.4\nName: {NAME}\nVersion: {about['version']}\nSummary: {about['description']}\n"
        f"License-Expression: {about['license']}\nLicense-File: LICENSE\nRequires-Python: >=3.8\n"
        f"Description-Content-Type: text/markdown\n\n{(ROOT / 'README.md').read_text('utf-8')}"
    )
    tags = "".join(f"Tag: py3-none-{tag}\n" for tag in binary.wheel.split("."))
    files: Files = {
        "pith_mcp.py": ((HERE / "python/pith_mcp.py").read_bytes(), 0o644),
        f"{stem}.data/scripts/{binary.file}": (binary.content, 0o755),
        f"{info}/METADATA": (metadata.encode(), 0o644),
        f"{info}/WHEEL": (f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: false\n{tags}".encode(), 0o644),
        f"{info}/entry_points.txt": (f"[console_scripts]\n{NAME} = pith_mcp:main\n".encode(), 0o644),
        f"{info}/licenses/LICENSE": ((ROOT / "LICENSE").read_bytes(), 0o644),
    }
    record = "".join(f"{name},sha256={digest(content)},{len(content)}\n" for name, (content, _) in files.items())
    files[f"{info}/RECORD"] = (f"{record}{info}/RECORD,,\n".encode(), 0o644)
    path = out / f"{stem}-py3-none-{binary.wheel}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for name, (content, mode) in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, (0o100000 | mode) << 16  # a regular Unix file
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path


def digest(content: bytes) -> str:
    """A hash as a wheel's RECORD writes it."""
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def main() -> None:
    """Prints the path of each package."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", nargs="+", type=Path, metavar="BINARY", help="one for each platform")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="where to write (default: dist)")
    args = parser.parse_args()
    try:
        binaries, about = [read_binary(path) for path in args.binaries], read_about()
        if len({binary.node for binary in binaries}) < len(binaries):
            parser.error("two of the binaries are for the same platform")
        args.out.mkdir(parents=True, exist_ok=True)
        wheels = [pack_wheel(binary, about, args.out) for binary in binaries]
        print(pack_npm(binaries, about, args.out), *wheels, sep="\n")
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")


if __name__ == "__main__":
    main()
