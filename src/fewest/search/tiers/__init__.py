"""When a search leaves the interpreter for machine code, and when it goes back.

policy.py       the phases, and the pure function that says what to do next
switching.py    does it
verifying.py    holds the compiled functions to Python while they run
"""
