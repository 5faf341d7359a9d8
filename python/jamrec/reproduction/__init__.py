"""The MDFNet paper's tables and plots, with our figures beside its own (docs/paper.md)."""
