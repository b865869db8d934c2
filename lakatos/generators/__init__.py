"""Where conjectures come from. Nothing here is trusted: the chain decides what is true."""
