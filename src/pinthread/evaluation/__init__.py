"""Measure a library's answers against questions whose answers are known."""
