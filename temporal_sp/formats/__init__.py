"""Reading and writing documents, one file a format."""
