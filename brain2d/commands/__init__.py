"""One function for each command, data in and data out. Every door calls these."""
