"""Runs the Python steps of recipes inside PL/Python."""
