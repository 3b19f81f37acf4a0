"""The searches and walks. They take encoded rows, and know nothing of files, options or scikit-learn."""
