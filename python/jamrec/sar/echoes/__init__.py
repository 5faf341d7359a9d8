"""Raw stripmap echoes: their geometry, focusing, and simulated deception."""
