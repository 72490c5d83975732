"""Handing out assignments, and grading what comes back. `assign.py` and `grade.py` lead."""
