#!/usr/bin/env bash
# Toolchains from conda-forge, and the two tools that the tests and the benchmark compare with.
set -euo pipefail
if [ ! -x "$TOOLS/conda/bin/go" ]; then
  command -v micromamba >/dev/null || {
    echo "micromamba is not on PATH; install it, then run this again" >&2
    exit 1
  }
  packages=(go nodejs=22 actionlint gh)
  command -v cargo >/dev/null || packages+=(rust)
  micromamba create -y -q -p "$TOOLS/conda" --override-channels -c conda-forge "${packages[@]}"
fi

environment() {
  [ -x "$TOOLS/$1/bin/$2" ] && return
  "$UV" venv -q --clear --python "$(dirname "$UV")/python" "$TOOLS/$1"
  "$UV" pip install -q --compile-bytecode --python "$TOOLS/$1/bin/python" "$3"
}
environment semgrep semgrep semgrep==1.190.0
environment old immunize immunize==0.2.1
