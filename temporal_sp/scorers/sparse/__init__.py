"""The linear scorer and its sparse features."""
