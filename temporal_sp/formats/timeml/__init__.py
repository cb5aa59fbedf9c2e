"""TimeML, read and written without losing what we do not model."""
