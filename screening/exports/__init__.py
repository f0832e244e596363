"""Screenings out: CSV, XLSX, PDFs and FHIR."""
