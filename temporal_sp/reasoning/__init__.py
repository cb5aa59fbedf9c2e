"""Questions, date bounds, checking and repair."""
