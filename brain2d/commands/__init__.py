"""One function for each command, data in and data out. Every door calls these.

Nothing here prints. Heavy imports sit inside the functions, so that the light commands start quickly.
"""
