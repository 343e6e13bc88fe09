"""What is learned. Nothing here knows the database."""
