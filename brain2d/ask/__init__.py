"""Answers to questions, each statement with its source."""
