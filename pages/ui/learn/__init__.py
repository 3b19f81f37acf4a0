"""The Learn page's lessons and its worksheet."""
