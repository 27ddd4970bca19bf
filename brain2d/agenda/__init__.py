"""What is due, and telling the owner of it."""
