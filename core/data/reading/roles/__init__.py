"""What each column is for: the target, an ID, a count, a prediction or an attribute."""
