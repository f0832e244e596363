"""How the programme is going, in charts and their tables."""
