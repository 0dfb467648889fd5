"""TextClusterer and the other scikit-learn classes, as thin wrappers."""
