"""One reader for each way in which a corpus lays out its files."""
