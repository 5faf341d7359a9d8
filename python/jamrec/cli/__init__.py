"""The `jamrec` command: one module for each subcommand."""
