"""PDF: words from the pages, lines from the words, and a document from the lines."""
