"""A seeded generator of compute shaders whose every result is defined, and the check that both runners agree on them.

Integer operations are guarded (no division by zero, no oversized shift), indices are reduced to their range, and
loops count to a small bound. Floats stay "tame": multiples of 1/4 up to 64, whose sums and products are exact in any
order. A value that nothing uses is folded into a hash, so that no wrong result goes unseen.
"""
