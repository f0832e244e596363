"""The clinician's pages: who is expected, one person's summary, and her signed finding."""
