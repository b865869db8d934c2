"""A user's table: reading it as people save it, and its columns as functions of a row."""
