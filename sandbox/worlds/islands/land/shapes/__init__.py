"""The shapes of map that a seed can give.

They use only + − × ÷ √ and the generator's raw bits, so every machine makes the same map. Sines,
powers and numpy's distributions differ between machines or versions, and so can a long sum.
"""
