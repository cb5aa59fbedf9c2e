"""Scorers that need PyTorch: the pairwise BiLSTM, the Global Context Layer and the encoder."""
