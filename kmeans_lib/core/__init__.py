"""The algorithm and its measures. Nothing here displays, reads or writes anything."""
