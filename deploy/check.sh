#!/bin/bash
# Checks every deployment file, builds and runs the image's contents without a container engine, and
# applies the manifests to a Kubernetes API server on loopback.
# Needs root (to become the image's user), Debian with systemd-analyze, and micromamba.
# It installs nothing: its tools are unpacked into a cache folder.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

if [ "$(id -u)" != 0 ] || ! command -v micromamba >/dev/null; then
  echo 'deploy/check.sh needs root and micromamba' >&2
  exit 1
fi

node_major=$(sed -n 's/^FROM node:\([0-9]*\).*/\1/p' deploy/Dockerfile | sort -u)
# Outside root's home, which the image's user cannot enter.
tools=/var/cache/replayboard/deploy-tools-node$node_major-caddy
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
chmod 755 "$WORK"

if [ ! -e "$tools/complete" ]; then
  rm -rf "$tools"
  micromamba create -qy -p "$tools" -c conda-forge \
    "nodejs=$node_major" docker-compose kustomize shellcheck actionlint \
    kubernetes-server kubernetes-client etcd
  mkdir -p "$WORK/apt/lists/partial"
  (
    cd "$WORK/apt"
    options=(-o "Dir::State::lists=$PWD/lists" -o "Dir::Cache=$PWD" -o APT::Sandbox::User=root)
    apt-get "${options[@]}" -qq update
    # promtool has a package of its own from Debian 13 on.
    apt-get "${options[@]}" -qq download promtool 2>/dev/null ||
      apt-get "${options[@]}" -qq download prometheus
    apt-get "${options[@]}" -qq download caddy
    for package in ./*.deb; do dpkg-deb -x "$package" .; done
    cp usr/bin/{promtool,caddy} "$tools/bin/"
  )
  touch "$tools/complete"
fi
export WORK PATH="$tools/bin:$PATH"

shellcheck deploy/*.sh .ci/*
actionlint .github/workflows/*.yml
node deploy/checks/build-image.mjs
node --test --test-reporter=spec deploy/checks/*.test.mjs
