#!/bin/sh
# Hooks are help only: with no Python they stay silent.
_packages=${0%/*}/..
. "$_packages/launcher/python.sh"
pinned_python || python_on_path true || exit 0
cd / && exec "$_python" -I -S -B "$_packages/hook.py" "$1" "$OLDPWD"
