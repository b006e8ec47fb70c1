"""The pattern pack: each folder beside this file is one pattern."""
