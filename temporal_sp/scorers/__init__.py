"""Candidate pairs, and the scorers that give each pair a score for each label. For prediction only."""
