"""What a person reads: tables, graphs and the page."""
