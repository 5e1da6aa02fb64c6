"""`cheapest`: every solution, in order of cost."""
