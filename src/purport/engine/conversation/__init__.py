"""Several commands in a request, corrections, and requests that lean on the one before."""
