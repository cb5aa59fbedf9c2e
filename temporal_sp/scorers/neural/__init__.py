"""The scorers that need PyTorch, which the extra `neural` installs."""
