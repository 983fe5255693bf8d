#!/usr/bin/env bash
# Options: --verbose shows Minecraft's log, and --no-data downloads no dataset.
exec "$(dirname "$0")/locally.sh" test.py "$@"
