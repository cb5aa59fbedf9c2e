"""The path as one object, its file, and batches."""
