"""What the commands do: opening and refreshing the notebooks, and solving a file."""
