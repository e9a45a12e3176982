"""Pins, the evidence graph and the record of a run: plain data and pure functions."""
