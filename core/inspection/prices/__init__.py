"""What costs do to an answer, and costs as tables that a person edits."""
