"""A competition's file, its roster and its matches against baselines, with no SQL and no clock."""
