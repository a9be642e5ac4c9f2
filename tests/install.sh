# shellcheck shell=bash
# Installs what the tests and checks need, where it is missing. Source it from the project's root.

has() { command -v "$1" >/dev/null; }

# debian PACKAGE...: installs them where apt can be used without a question, and else says how.
debian() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  [ "$(id -u)" = 0 ] || apt=(sudo -n "${apt[@]}")
  if ! { has apt-get && "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null; }; then
    echo "Install these, then try again. On Debian: sudo apt install $*" >&2
    return 1
  fi
}

install_programs() {
  has cargo || { echo "Install Rust (https://rustup.rs), then try again." >&2; return 1; }
  local missing=()
  has node || missing+=(nodejs)
  has npm || missing+=(npm)
  python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
  [ -n "${PITH_TEST_BROWSER:-}" ] || has chromium || has chromium-browser || has google-chrome || missing+=(chromium)
  has chromedriver || missing+=(chromium-driver)
  has firefox-esr || has firefox || missing+=(firefox-esr)
  [ ${#missing[@]} = 0 ] || debian "${missing[@]}" fonts-liberation
  npm ls --depth 0 >/dev/null 2>&1 || npm ci --silent
  npm ls --prefix tests/editing --depth 0 >/dev/null 2>&1 || npm ci --prefix tests/editing --silent
  npm ls --prefix tests/widgets --depth 0 >/dev/null 2>&1 || npm ci --prefix tests/widgets --silent
  npm ls --prefix tests/vite --depth 0 >/dev/null 2>&1 || npm ci --prefix tests/vite --silent
}

# install_python REQUIREMENTS: puts them in an environment under target/, whose Python is then $PYTHON.
install_python() {
  local venv=${CARGO_TARGET_DIR:-$PWD/target}/venv
  export PYTHON=$venv/bin/python
  [ -x "$PYTHON" ] || python3 -m venv "$venv"
  "$PYTHON" -m pip install --quiet --disable-pip-version-check -r "$1"
}
