"""The verbs, as Python calls them. The command line is a thin layer over these."""
