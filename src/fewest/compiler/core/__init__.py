"""The machinery that every type and every piece of syntax is translated with."""
