# Sourced, with $_packages set. Chooses a Python that the project cannot supply: hooks and `setup` run outside the
# sandbox, where an interpreter in the project's own .venv would be one that an agent can rewrite.

case $_packages in /*) ;; *) _packages=$PWD/$_packages ;; esac

# The one that `setup` built the environment for.
pinned_python() {
  case $_packages in
    */plugins/cache/*) _python=${_packages%/plugins/cache/*} ;;
    *) _python=${CODEX_HOME:-$HOME/.codex} ;;
  esac
  _python=$_python/agentic-control-plane/python
  [ -x "$_python" ]
}

# As in Git Bash. WSL does not inherit this variable.
on_windows() {
  [ "$OS" = Windows_NT ]
}

# The first Python on PATH that passes the test $1.
python_on_path() {
  find_project
  _rest=$PATH:
  while [ -n "$_rest" ]; do
    _folder=${_rest%%:*} _rest=${_rest#*:}
    python_in "$_folder" "$1" && return
  done
  return 1
}

# Where uv, Homebrew and python.org's installer put one. An app that was started from the Dock has none on its PATH.
python_off_path() {
  for _folder in \
    "${UV_PYTHON_INSTALL_DIR:-${XDG_DATA_HOME:-$HOME/.local/share}/uv/python}"/cpython-3.*/bin \
    "${HOMEBREW_PREFIX:-/opt/homebrew}"/opt/python@3.*/bin \
    "${HOMEBREW_PREFIX:-/opt/homebrew}"/bin \
    /usr/local/opt/python@3.*/bin \
    /home/linuxbrew/.linuxbrew/opt/python@3.*/bin \
    /Library/Frameworks/Python.framework/Versions/3.*/bin \
    "$HOME/.local/bin"
  do
    python_in "$_folder" is_supported && return
  done
  return 1
}

# A python3 or python3.N in the folder $1 that passes the test $2. Never in the project or a virtual environment.
python_in() {
  case $1 in /*) ;; *) return 1 ;; esac
  [ -e "$1/../pyvenv.cfg" ] && return 1
  is_in_project "$1" && return 1
  for _python in "$1"/python3 "$1"/python3.[1-9][0-9]; do
    [ -x "$_python" ] && "$2" && return
  done
  return 1
}

find_project() {
  _project=$PWD
  while [ -n "$_project" ] && [ ! -e "$_project/.git" ]; do _project=${_project%/*}; done
  _project=${_project:-$PWD}
  case $HOME/ in "${_project%/}"/*) _project=/dev/null ;; esac  # The home folder is no project.
}

# By identity, since PATH and the current folder may reach the project through different links.
is_in_project() {
  while [ -n "$1" ]; do
    [ "$1" -ef "$_project" ] && return
    set -- "${1%/*}"
  done
  return 1
}

# One for which every pinned wheel exists. Asked from /, so that a version manager's shim does not read the project's
# .python-version.
is_supported() {
  _python=$(cd / && "$_python" -I -S -c 'import sys
assert (3, 11) <= sys.version_info < (3, 16) and sys.implementation.name == "cpython" and "t" not in sys.abiflags
print(sys.executable)' 2>/dev/null)
}

# With what this machine has. `python_off_path` finds what each of these installs.
install_command() {
  if command -v uv >/dev/null; then
    echo 'uv python install 3.13'
  elif command -v brew >/dev/null; then
    echo 'brew install python@3.13'
  else
    echo 'curl -LsSf https://astral.sh/uv/install.sh | sh && ~/.local/bin/uv python install 3.13'
  fi
}

# In the form of the plugins' replies.
refuse_without_python() {
  _message="$1 needs Python 3.11 to 3.15, outside the project and any virtual environment, and found none."
  _fix="With the user's approval, run this outside the sandbox, then try again: $(install_command)"
  for _word; do
    [ "$_word" = --json ] || continue
    printf '{"ok": false, "gaps": [{"code": "setup-needed", "subject": "", "message": "%s", "fix": "%s"}], "next": "%s"}\n' \
      "$_message" "$_fix" "$_fix"
    exit 3
  done
  printf 'setup-needed: %s\n  Fix: %s\n' "$_message" "$_fix"
  exit 3
}

launch() {
  if on_windows; then
    cat "$_packages/launcher/windows.txt" >&2
    exit 3
  fi
  pinned_python || python_on_path is_supported || python_off_path || refuse_without_python "$@"
  exec "$_python" -I -S "$_packages/launch.py" "$@"
}
