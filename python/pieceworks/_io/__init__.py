"""Files and streams, in and out. Nothing here knows a game."""
