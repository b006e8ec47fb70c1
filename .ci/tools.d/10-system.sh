#!/usr/bin/env bash
# Debian's packages: a browser, network namespaces, and a pip that is externally managed.
set -euo pipefail
missing=()
command -v chromium >/dev/null || missing+=(chromium)
command -v ip >/dev/null || missing+=(iproute2)
command -v cc >/dev/null || missing+=(gcc)
[ -x /usr/bin/pip3 ] || missing+=(python3-pip)
[ "${#missing[@]}" -gt 0 ] || exit 0
as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
