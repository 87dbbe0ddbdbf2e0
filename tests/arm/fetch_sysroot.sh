#!/usr/bin/env bash
# Unpacks Debian's arm64 libraries into a directory. apt gets a state of its own there, so this needs no root and
# changes neither the system's architectures nor its packages.
set -euo pipefail

PACKAGES=(libc6-dev libstdc++-12-dev libhwy-dev libboost-context-dev libfmt-dev nlohmann-json3-dev libgtest-dev
    libgmock-dev librapidcheck-dev)

sysroot=$(realpath --canonicalize-missing "$1")
grep -qsxF "${PACKAGES[*]}" "$sysroot/packages" && exit

state=$(mktemp --directory)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state"/{lists,archives}/partial "$sysroot"
touch "$state/status"
# The system's hooks would act on the system's own state, so the copy of its settings leaves them out.
apt-config dump | grep -viE '^(Dir|APT::Architecture|APT::Update|DPkg|CommandLine)' >"$state/settings"
cat >>"$state/settings" <<END
Dir::Etc::parts "$state/none";
Dir::State::lists "$state/lists";
Dir::State::status "$state/status";
Dir::State::extended_states "$state/extended_states";
Dir::Cache "$state";
Dir::Cache::archives "$state/archives";
APT::Architecture "arm64";
APT::Architectures { "arm64"; };
APT::Sandbox::User "$(id -un)";
Debug::NoLocking "true";
END
mkdir "$state/none"
export APT_CONFIG=$state/settings
apt-get -qq update
apt-get -qq install --download-only --no-install-recommends "${PACKAGES[@]}"

for package in "$state"/archives/*.deb; do
    dpkg-deb --extract "$package" "$sysroot"
done
# Absolute links would lead out of the directory.
find "$sysroot" -type l -lname '/*' -print0 | while IFS= read -rd '' link; do
    ln --symbolic --relative --force --no-dereference "$sysroot$(readlink "$link")" "$link"
done
echo "${PACKAGES[*]}" >"$sysroot/packages"
