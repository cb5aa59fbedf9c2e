"""The rules that give an event its date. `language/dating.py` puts them together."""
