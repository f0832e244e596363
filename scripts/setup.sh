# Set-up shared by run, test and bench. Source it from the project's root.

# need_system PACKAGE...: installs the Debian packages that are missing, or says how to.
need_system() {
  command -v dpkg-query >/dev/null || return 0
  local missing=() package
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  local as_root=()
  if [ "$(id -u)" != 0 ]; then
    if ! sudo -n true 2>/dev/null; then
      echo "Run this once, then try again: sudo apt-get install -y ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# need_python [EXTRA...]: fills .venv with requirements.txt and those extras of pyproject.toml.
need_python() {
  if [ ! -x .venv/bin/pip ]; then
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11+ is needed.")'
    python3 -c 'import ensurepip' 2>/dev/null || need_system python3-venv
    python3 -m venv .venv
  fi
  local wanted stamp=".venv/installed${1:+-$1}"
  wanted=$(cat requirements.txt; .venv/bin/python - "$@" <<'PYTHON'
import sys, tomllib
with open("pyproject.toml", "rb") as file:
    extras = tomllib.load(file)["project"]["optional-dependencies"]
for name in sys.argv[1:]:
    print(*extras[name], sep="\n")
PYTHON
  )
  if [ "$wanted" != "$(cat "$stamp" 2>/dev/null)" ]; then
    echo "Installing Python packages into .venv (a few minutes, once)." >&2
    echo "$wanted" >.venv/wanted
    .venv/bin/pip install --quiet --disable-pip-version-check -r .venv/wanted
    mv .venv/wanted "$stamp"
  fi
  export PATH="$PWD/.venv/bin:$PATH"
  # Or every process would compile the project afresh, and the tests start hundreds.
  unset PYTHONDONTWRITEBYTECODE
}

# need_site [EXTRA...]: all that serving takes.
need_site() {
  need_system fonts-noto-core libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  need_python "$@"
  if ! python -c 'import weasyprint' >/dev/null 2>&1; then
    echo "PDFs need Pango. Run this once, then try again: brew install pango" >&2
    echo "(or your system's own package of that name)" >&2
    exit 1
  fi
  if compgen -G 'locale/*/LC_MESSAGES/django.po' >/dev/null; then
    pybabel --quiet compile --domain django --directory locale
  fi
}

# need_node: fills .venv/node with the linter and the type checker for scripts.
need_node() {
  cmp -s scripts/checks/package.json .venv/node/installed && return 0
  command -v npm >/dev/null || need_system npm
  mkdir -p .venv/node
  cp scripts/checks/package.json .venv/node/
  (cd .venv/node && npm install --silent --no-audit --no-fund --no-package-lock --ignore-scripts)
  cp scripts/checks/package.json .venv/node/installed
}

# need_tools: all that the tests and benchmarks take.
need_tools() {
  need_system caddy chromium-headless-shell esbuild firefox-esr fonts-noto-color-emoji gettext \
    pgbouncer poppler-utils postgresql redis-server webkit2gtk-driver xauth xvfb
  need_site test research
  need_node
}
