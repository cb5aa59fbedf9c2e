"""A timeline as people read it and hand it on."""
