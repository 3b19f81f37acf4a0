"""How well the methods do on rows that they have not seen."""
