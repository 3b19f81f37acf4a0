"""Editing costs, and seeing what they change."""
