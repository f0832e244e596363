"""What is next for a person. It knows no database, and the field app mirrors it."""
