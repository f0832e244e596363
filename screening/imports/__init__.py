"""People and paper screenings in, from CSV or XLSX."""
