"""Saved things: links, files and long texts."""
