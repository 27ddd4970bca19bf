"""Erasing an entry for good, from everything that was made of it."""
