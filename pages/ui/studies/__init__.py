"""The Lab page's Studies tab."""
