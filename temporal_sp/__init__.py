"""Order the events of a document."""
