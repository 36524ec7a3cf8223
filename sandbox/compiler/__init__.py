"""How kernels are compiled and cached. Worlds use it through `sandbox.compiler.decorators`."""
