"""Scores a model on simulated suites and on recordings, with no GNU Radio (docs/evaluation.md)."""
