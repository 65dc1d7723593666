#!/bin/sh
# Hooks are help only: on Windows, or with no Python, they stay silent.
_packages=${0%/*}/..
. "$_packages/launcher/python.sh"
on_windows && exit 0
pinned_python || python_on_path true || exit 0
cd / && exec "$_python" -I -S -B "$_packages/hook.py" "$1" "$OLDPWD"
