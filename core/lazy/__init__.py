"""Methods that train nothing, and build one path for each instance."""
