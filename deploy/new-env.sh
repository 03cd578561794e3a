#!/bin/sh
# Prints .env.example with a random value for each secret.
set -eu
while IFS= read -r line; do
  case $line in
    [A-Z]*=\'\') printf "%s='%s'\n" "${line%=*}" "$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')" ;;
    *) printf '%s\n' "$line" ;;
  esac
done <"$(dirname "$0")/../.env.example"
