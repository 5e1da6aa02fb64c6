"""Built-in functions and methods, mostly in plain Python that is translated like the user's own."""
