"""Whether two names, or two phone numbers, are one written in two ways. It stores nothing."""
