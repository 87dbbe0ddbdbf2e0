#!/bin/bash
# A package of operators for cubelab. An archive follows this script.
set -euo pipefail

archive() { tail -n "+$(($(grep -a -n -m 1 '^exit$' "$0" | cut -d: -f1) + 1))" "$0"; }

folder=""
installs=true
options=()
for option in "$@"; do
    case $option in
        -h | --help)
            echo "usage: $0 [--install-path=DIR] [--list] [--extract=DIR] [--noexec]"
            echo "Installs the operators in DIR/vendors. DIR is \$ASCEND_CUSTOM_OPP_PATH, or else \$ASCEND_OPP_PATH."
            exit 0
            ;;
        --list) archive | tar tz && exit 0 ;;
        --extract=*) folder=${option#*=} ;;
        --noexec) installs=false ;;
        *) options+=("$option") ;;
    esac
done

if [[ -z $folder ]]; then
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
fi
mkdir -p "$folder"
archive | tar xz --no-same-owner -C "$folder"
if $installs; then
    bash "$folder/install.sh" "${options[@]}"
fi
exit
