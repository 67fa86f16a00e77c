"""What the hot loops are built from: array types, compiled kernels, vector lanes and sparse weights."""
