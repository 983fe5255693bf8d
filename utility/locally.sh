#!/usr/bin/env bash
# Runs an entry point as the grader would. Usage: locally.sh SCRIPT [--verbose] [--no-data]
set -euo pipefail
cd "$(dirname "$0")/.."
python=${PYTHON:-python}
script=$1
shift

needs_data=$([[ $script != train.py ]] || echo yes)
for option in "$@"; do
    case $option in
        --verbose) export MINERL_DEBUG_LOG=1 ;;
        --no-data) needs_data= ;;
        *) echo "unknown option $option; the options are --verbose and --no-data" >&2; exit 2 ;;
    esac
done

export OREBOUND_BACKEND=${OREBOUND_BACKEND:-minerl}
export MINERL_GYM_ENV=${MINERL_GYM_ENV:-MineRLObtainDiamond-v0}
if [[ -n $needs_data ]]; then
    "$python" -m orebound.utility.cli data download
fi
exec "$python" "$script"
