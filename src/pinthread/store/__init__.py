"""The library on disk: SQLite, folder sync and hybrid search."""
