"""The rating fit, which ladders and local leagues share. Fitting needs NumPy and SciPy: the `league` extra."""
