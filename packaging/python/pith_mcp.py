"""The command `pith-mcp`, which `uvx pith-mcp` looks for. It starts the binary that the wheel installed."""

import os
import subprocess
import sys
from importlib.metadata import files


def main() -> None:
    """Becomes `pith`, with the same arguments."""
    installed = (file.locate() for file in files("pith-mcp") or [] if file.name in ("pith", "pith.exe"))
    binary = next((str(path) for path in installed if os.path.isfile(str(path))), None)
    if binary is None:
        sys.exit("pith: the binary is missing; install pith-mcp again")
    if os.name == "nt":
        # Windows has no exec: the client would see its server end at once.
        sys.exit(subprocess.call([binary, *sys.argv[1:]]))
    os.execv(binary, [binary, *sys.argv[1:]])


if __name__ == "__main__":
    main()
