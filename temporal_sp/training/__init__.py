"""The perceptron, CoDL, calibration, and the training of the networks."""
