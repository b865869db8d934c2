"""The only code that believes: exact evaluation, the checking of evidence, and the rule that gives a status."""
