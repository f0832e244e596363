"""How right a check is where only some of the screened were examined, and how to correct it."""
