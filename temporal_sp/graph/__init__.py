"""Relations, schemes, closure and contradictions. Knows nothing of text."""
