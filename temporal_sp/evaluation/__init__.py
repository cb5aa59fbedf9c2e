"""Metrics as per-document counts, with intervals and paired tests."""
