#!/bin/bash
# Removes the package of operators that this script was installed with, as vendors/NAME/scripts/uninstall.sh.
set -euo pipefail
home=$(dirname -- "$(dirname -- "$(readlink -f -- "$0")")")
vendors=$(dirname -- "$home")
if [[ $(basename -- "$vendors") != vendors ]]; then
    echo "error: $home is not an installed package" >&2
    exit 1
fi

rm -r -- "$home"
if [[ -f $vendors/config.ini ]]; then
    order=$(sed -n 's/^load_priority=//p' "$vendors/config.ini" | tr , '\n' | { grep -vxF -- "${home##*/}" || true; })
    others=$(sed '/^load_priority=/d' "$vendors/config.ini")
    printf '%s\n' "load_priority=${order//$'\n'/,}" ${others:+"$others"} >"$vendors/config.ini"
fi
echo SUCCESS
