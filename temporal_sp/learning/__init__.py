"""The perceptron, calibration on held-out documents, and CoDL."""
