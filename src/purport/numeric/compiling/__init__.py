"""All that needs Numba, which takes half a second to start.

`boxes` and `exports` write LLVM code with helpers that Numba has not documented. An upgrade may break them.
"""
