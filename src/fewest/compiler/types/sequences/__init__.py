"""Values whose items have positions."""
