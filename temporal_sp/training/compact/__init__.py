"""Training the compact scorer and exporting it, with the extra `neural`."""
