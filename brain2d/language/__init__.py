"""Words, names and dates as people write them. It knows nothing of a vault."""
