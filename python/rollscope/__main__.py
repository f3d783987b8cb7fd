"""The `rollscope` command."""

import os
import signal
import subprocess
import sys

from ._process import binary


def main() -> None:
    command = [binary(), *sys.argv[1:]]
    if sys.platform != "win32":
        os.execv(command[0], command)
    else:  # where exec would hand the console back at once
        signal.signal(signal.SIGINT, lambda *_: None)  # the binary hears it too, and saves its work
        sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
