"""All that turns Python into machine code."""
