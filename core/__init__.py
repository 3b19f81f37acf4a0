"""Lazy decision trees that explain one row at a time."""
