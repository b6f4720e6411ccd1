"""The house bot `search`, which plays every game by sampling and random playouts."""
