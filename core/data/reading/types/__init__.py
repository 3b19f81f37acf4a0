"""A column's text as numbers, dates, times or categories."""
