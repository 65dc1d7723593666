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

# The first python3 or python3.N on PATH, outside the project and any virtual environment, that passes the test $1.
python_on_path() {
  _project=$PWD
  while [ -n "$_project" ] && [ ! -e "$_project/.git" ]; do _project=${_project%/*}; done
  _project=${_project:-$PWD}
  case $HOME/ in "${_project%/}"/*) _project=/dev/null ;; esac  # The home folder is no project.
  _rest=$PATH:
  while [ -n "$_rest" ]; do
    _folder=${_rest%%:*} _rest=${_rest#*:}
    case $_folder in /*) ;; *) continue ;; esac
    [ -e "$_folder/../pyvenv.cfg" ] && continue
    is_in_project "$_folder" && continue
    for _python in "$_folder"/python3 "$_folder"/python3.[1-9][0-9]; do
      [ -x "$_python" ] && "$1" && return
    done
  done
  return 1
}

# By identity, since PATH and the current folder may reach the project through different links.
is_in_project() {
  while [ -n "$1" ]; do
    [ "$1" -ef "$_project" ] && return
    set -- "${1%/*}"
  done
  return 1
}

# Asked from /, so that a version manager's shim does not read the project's .python-version.
is_recent() {
  _python=$(cd / && "$_python" -I -S -c 'import sys; assert sys.version_info >= (3, 11); print(sys.executable)' 2>/dev/null)
}

launch() {
  if pinned_python || python_on_path is_recent; then
    exec "$_python" -I -S "$_packages/launch.py" "$@"
  fi
  echo "$1 needs Python 3.11 or later on PATH, outside the project and any virtual environment, and found none." >&2
  echo "Install one, then run this again." >&2
  exit 3
}
