"""The statement language: terms, sorts, parsing, printing and the normal form. It imports nothing of ours."""
