#!/usr/bin/env bash
# Checks the flags and exit statuses of the fourierscope program that is given.
set -euo pipefail
program=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
unset WAYLAND_DISPLAY

expect() {
  local status=$1 words=$2 found=0
  shift 2
  "$program" "$@" >said 2>&1 || found=$?
  if [ "$found" != "$status" ] || { [ -n "$words" ] && ! grep -qF -- "$words" said; }; then
    echo "fourierscope $*: expected status $status and '$words', got $found and: $(cat said)"
    exit 1
  fi
}

expect 0 --screenshot --help
expect 0 "" --example lattice --panel peaks --device cpu --size 1280x800 --theme dark --screenshot shot.png
# A PNG's width and height are the big-endian words at byte 16.
[ "$(od -An -tu4 --endian=big -j16 -N8 shot.png | xargs)" = "1280 800" ]
expect 1 missing.tif missing.tif --screenshot failed.png
expect 1 "no display" --example lattice
expect 2 --size --size 12 --screenshot shot.png
expect 2 sepia --theme sepia --screenshot shot.png
