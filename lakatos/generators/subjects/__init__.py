"""What can be conjectured about: the spaces of each subject."""
