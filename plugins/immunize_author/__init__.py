"""`immunize author-pattern`: has a model draft a pattern. Nothing else in immunize calls one."""
