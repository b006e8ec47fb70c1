#!/usr/bin/env bash
# Django's source, the large project of the benchmark.
set -euo pipefail
[ -d "$TOOLS/django/django" ] ||
  "$UV" pip install -q --no-deps --python "$(dirname "$UV")/python" --target "$TOOLS/django" django==5.2.7
