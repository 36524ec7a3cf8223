"""Compiling and caching kernels with numba. Plug-ins use it through `sandbox.kit.kernels`."""
