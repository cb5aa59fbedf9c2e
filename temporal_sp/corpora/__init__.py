"""Named corpora, their splits and where they are found."""
