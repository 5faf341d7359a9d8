"""The GNU Radio blocks (docs/blocks.md). Import them from `gnuradio.jamrec`."""
