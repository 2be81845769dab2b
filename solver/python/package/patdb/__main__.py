"""The `patdb` command."""

import sys

from patdb import _core


def main() -> None:
    """Runs the same code as the stand-alone binary."""
    sys.exit(_core.command(sys.argv[1:]))


if __name__ == "__main__":
    main()
