"""Opening and refreshing the notebooks of the course."""
