"""Where the table stands in a grid of cells: its header, its body, and the rows that are not data."""
