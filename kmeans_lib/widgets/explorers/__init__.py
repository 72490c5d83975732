"""One explorer to a module: its controls, and the frame that they ask for."""
