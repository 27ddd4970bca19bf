"""What is stuck, and what runs next."""
