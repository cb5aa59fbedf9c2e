"""The spaCy pipeline, and finding events and times in text."""
