"""Questions that take more than one walk to answer."""
