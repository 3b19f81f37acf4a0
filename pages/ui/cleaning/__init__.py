"""The Lab page's tab for dirty data."""
