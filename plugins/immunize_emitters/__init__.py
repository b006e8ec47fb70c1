"""The emitters of skills, rules, the index and the pytest file."""
