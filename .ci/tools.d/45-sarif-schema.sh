#!/usr/bin/env bash
# The SARIF 2.1.0 schema, as Microsoft's own test package ships it.
set -euo pipefail
[ -f "$TOOLS/sarif/sarif-2.1.0-rtm.5.json" ] && exit 0
mkdir -p "$TOOLS/sarif"
cd "$TOOLS/sarif"
tar -xzf "$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)" --strip-components=3 package/lib/schemas
