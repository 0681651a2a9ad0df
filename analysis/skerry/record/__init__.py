"""Reads what Skerry stored. Only `engine` needs the library."""
