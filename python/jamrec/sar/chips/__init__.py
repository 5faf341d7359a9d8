"""True and false target chips, for training and tests."""
