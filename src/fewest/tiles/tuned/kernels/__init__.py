"""The compiled parts. They have a folder of their own because any change in it compiles them afresh."""
