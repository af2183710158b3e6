# shellcheck shell=bash
# What the steps share. Each starts in the project's root, with an empty folder $work outside it.
# shellcheck source=run
source "$(dirname "${BASH_SOURCE[0]}")/../run"
cd "$root"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The libraries are built several times over with the same flags, which ccache makes cheap wherever the sources stand.
export CMAKE_ARGS=-DIMPINGE_WERROR=ON CMAKE_GENERATOR=Ninja CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$root
export CCACHE_NOHASHDIR=1 # or a build with line tables would count its folder too
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)} PYTHONDONTWRITEBYTECODE=1
program=$build/bin/impinge
python_env=$root/build/python-env

need() { "$root/scripts/install-packages" "$@"; }

need_program() {
  install_packages ccache=ccache python3=python3
  build impinge
}

need_python_env() {
  cmp -s environment.yml "$python_env/environment.yml" && return
  command -v micromamba >/dev/null || { echo "This step needs micromamba, to install environment.yml." >&2; return 1; }
  rm -rf "$python_env"
  micromamba create --quiet --yes --prefix "$python_env" --file environment.yml
  cp environment.yml "$python_env/"
}

need_viewer_tools() {
  need nodejs=node npm=npm ca-certificates
  cmp -s viewer/package-lock.json viewer/node_modules/installed.json && return
  (cd viewer && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
  cp viewer/package-lock.json viewer/node_modules/installed.json
}

# The project's files that match the patterns, committed or not, each followed by a null byte.
sources() { git ls-files -z --cached --others --exclude-standard -- "$@" | grep -zvxFf <(git ls-files --deleted); }

# Makes $work/source, a repository that holds the files as they are now, and has ccache recognise them there.
copy_source() {
  mkdir "$work/source"
  sources | tar --null -cf - -T - | tar -xf - -C "$work/source"
  git -C "$work/source" init --quiet --initial-branch main
  git -C "$work/source" add --all
  git -C "$work/source" -c user.name=CI -c user.email=ci@localhost -c commit.gpgsign=false commit --quiet -m Copy
  export CCACHE_BASEDIR=$work
}

# check_to_html PROGRAM: it must find the example's clashes and write them into a page, away from the checkout.
check_to_html() (
  cd "$(mktemp -d -p "$work")"
  python3 "$root/examples/plant_room/make.py" . >/dev/null
  "$1" --version
  "$1" clash structure.ifc services.ifc -o report.html -o report.json >/dev/null
  grep -q '"hard"' report.json
  grep -q 'data-kind="report"' report.html
)

# consume NAME CMAKE_OPTION...: builds and runs the project in .ci/consumer.
consume() {
  local folder=$work/$1
  echo "--- consumer: $1"
  shift
  cp -r .ci/consumer "$folder"
  cmake -S "$folder" -B "$folder/build" --log-level=WARNING --no-warn-unused-cli "$@" >/dev/null
  cmake --build "$folder/build" --target check -- --quiet
}
