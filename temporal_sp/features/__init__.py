"""Candidate pairs and their sparse features."""
