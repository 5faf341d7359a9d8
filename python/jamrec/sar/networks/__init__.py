"""MFE-STN, its backbones and the screening network, in PyTorch."""
