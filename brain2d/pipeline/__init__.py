"""The way of a recorded drop to its pages. Start at `stages`."""
