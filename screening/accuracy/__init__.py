"""Whether the check is right at a site: its sample, its figures, and fitting the model to it."""
