"""robots.txt: its reader, and the checks of a file as a whole."""
