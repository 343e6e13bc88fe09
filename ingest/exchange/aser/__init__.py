"""Import and export of ASER's SQLite databases."""
