"""A user's own functions and sorts, from a Python file. `lakatos.plugin` is what that file imports."""
