id: empty-average
version: 1
author: test
origin: local
error_class: arithmetic
languages: [python]
description: An average of no numbers divides by zero.
match:
  stderr_patterns: [ZeroDivisionError, division by zero]
  min_confidence: 0.5
verification:
  pytest_relative_path: test_template.py
