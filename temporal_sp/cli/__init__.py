"""The `tsp` command: the only code that prints or exits."""
