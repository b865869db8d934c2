"""The record of statements and their evidence."""
