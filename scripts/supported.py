"""Says at once, and before anything is installed, why Dubito cannot run here. It must run on any Python 3."""

import platform
import struct
import sys


def obstacle(version: "tuple[int, ...]", system: str, machine: str, macos: str, bits: int) -> "str | None":
    """Why one of the libraries has no build for this platform."""
    if not (3, 11) <= version[:2] <= (3, 14):
        return "Dubito needs Python 3.11 to 3.14. Install one, and name it: PYTHON=python3.13 ./run demo"
    if system == "Darwin" and machine != "arm64":
        return (
            "PyTorch has no current build for Intel Macs. On Apple silicon, use an arm64 Python; "
            "otherwise run Dubito in a Linux container, or use a desk's shared workbench."
        )
    if system == "Darwin" and int(macos.partition(".")[0] or 0) < 14:
        return "PyTorch needs macOS 14 or later. Update macOS, or run Dubito in a Linux container."
    if bits != 64 or (system == "Windows" and machine != "AMD64"):
        return "Dubito needs a 64-bit Python, and on Windows the x64 one. Install that, and name it in PYTHON."
    return None


if __name__ == "__main__":
    here = platform.system(), platform.machine(), platform.mac_ver()[0], 8 * struct.calcsize("P")
    sys.exit(obstacle(tuple(sys.version_info[:2]), *here))
