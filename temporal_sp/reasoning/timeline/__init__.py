"""One timeline from many documents: their events merged, ordered and dated, with what they disagree on."""
