"""MDFNet, its file format and its runtimes. Only the modules that need PyTorch import it."""
