"""A diff in words, and as text, a page, a workbook and JSON. It shares the overview's views."""
