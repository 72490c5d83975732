"""Matplotlib figures. Importing `palette` alone does not load matplotlib."""
