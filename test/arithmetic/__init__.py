"""Tables of operations with their results in Python, and kernels that compute them on edge values."""
