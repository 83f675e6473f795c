"""What each trait of an estate adds to its earnings, as fitted by `python -m benchmarks.yugoslavia_weights`."""

#: In cash: once, and for each round that is left.
WEIGHTS = {
    "landless": (2.15, -0.417),
    "areas": (-0.08, -0.940),
    "joins by one tile": (1.27, 0.025),
    "joins by two tiles": (1.05, -0.169),
    "spare bridges": (2.43, -0.264),
    "frontier": (-0.14, 0.309),
    "frontier of its own": (-0.35, 0.075),
    "income": (0.56, 0.343),
    "resting income": (-0.73, 0.050),
    "room for better crops": (-0.40, 0.230),
    "first idle poor": (-0.19, 0.254),
    "first idle average": (-0.22, 0.630),
    "first idle rich": (-0.06, 0.952),
    "second idle poor": (-0.27, 0.196),
    "second idle average": (-0.20, 0.300),
    "second idle rich": (-0.56, 0.466),
    "further idle tiles": (0.13, 0.119),
    "first idle wheat": (-0.41, 0.521),
    "first idle potatoes": (0.29, 0.388),
    "first idle beet": (1.37, -0.056),
    "second idle wheat": (-0.71, 0.678),
    "second idle potatoes": (0.30, 0.352),
    "second idle beet": (-0.22, 0.176),
    "further idle counters": (-0.83, 0.565),
}
