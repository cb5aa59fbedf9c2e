"""E-mail: single messages and mailboxes, read as threads."""
