"""The Qt display for Companion flowgraphs."""
