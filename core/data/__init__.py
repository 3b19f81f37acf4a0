"""From a file to encoded columns."""
