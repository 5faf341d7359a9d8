"""What the raw samples say about the receiver and the radar, before any classification."""
