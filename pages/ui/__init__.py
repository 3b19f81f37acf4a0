"""What the pages share. Start with `frame` and `state`."""
