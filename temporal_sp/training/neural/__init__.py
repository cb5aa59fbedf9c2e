"""Training that needs PyTorch, which the extra `neural` installs."""
