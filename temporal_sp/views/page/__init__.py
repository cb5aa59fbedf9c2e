"""The timeline page: one self-contained HTML file."""
