"""Reads what Skerry stored. Only `engine` cannot do without the library."""
