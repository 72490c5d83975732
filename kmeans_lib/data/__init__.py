"""Data sets that come with the kit."""
