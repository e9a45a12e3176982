"""Answer a question: follow chains of passages, read them, and check what was read."""
