"""The pass over large data, compiled by Numba. `core/engine.py` decides when it is imported."""
