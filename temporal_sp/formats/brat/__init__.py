"""brat's standoff format: a text in NAME.txt, and its annotations in NAME.ann."""
