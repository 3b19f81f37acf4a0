"""A trace as sentences, tables, pictures and files. All text is plain until an output escapes it."""
