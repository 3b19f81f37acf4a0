"""Each file format, from bytes to named columns of cells."""
