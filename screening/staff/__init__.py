"""What the pages for staff share, whichever door they belong to: access, lists and tasks."""
