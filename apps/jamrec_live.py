#!/usr/bin/env python3
"""Name the jamming that a radio receives. The same as `jamrec live`."""

import sys

from gnuradio.jamrec.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["live", *sys.argv[1:]]))
