"""An id as text, without the cost of making a UUID for each row."""


def hyphenated(pk: str) -> str:
    """SQLite keeps a UUID's 32 digits alone, and PostgreSQL gives them with their hyphens."""
    return pk if "-" in pk else f"{pk[:8]}-{pk[8:12]}-{pk[12:16]}-{pk[16:20]}-{pk[20:]}"
