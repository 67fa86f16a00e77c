"""All that needs Numba, which takes half a second to start. Only what Numba documents is used."""
