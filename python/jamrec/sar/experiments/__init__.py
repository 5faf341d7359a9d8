"""The experiments behind `jamrec sar train` and `jamrec sar evaluate`."""
