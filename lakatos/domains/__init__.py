"""What statements talk about: each function and sort, declared once, with its known facts."""
