"""The integer linear program that turns pair scores into one consistent graph."""
