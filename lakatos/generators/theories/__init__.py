"""The laws of a first-order theory, by enumeration."""
