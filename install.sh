#!/bin/sh
# Installs fmg. Everything is in functions, so a download that is cut short runs nothing.
set -eu

usage() {
  cat <<'EOF'
Usage: install.sh [--from SOURCE] [--dir FOLDER] [--alias NAME]...

  --from SOURCE  A release (a URL or folder with SHA256SUMS, or an archive beside it), or source to
                 build (a checkout or a Git URL). Default: the checkout that this script is in.
  --dir FOLDER   Where to install. Default: $FMG_INSTALL_DIR, $FOREMERGE_INSTALL_DIR or ~/.local/bin.
  --alias NAME   Also answer to this name, such as forge.

Building needs Git, and Deno or Node.
EOF
}

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

is_checkout() { [ -f "$1/scripts/build.ts" ] && [ -f "$1/core/fmg_error.ts" ]; }

# fetch SOURCE FILE copies a URL or a path.
fetch() {
  case $1 in
    http://* | https://*)
      if has curl; then
        curl -fsSL -o "$2" "$1"
      elif has wget; then
        wget -q -O "$2" "$1"
      else
        fail "downloading needs curl or wget"
      fi
      ;;
    *) cp "${1#file://}" "$2" ;;
  esac
}

archive_name() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=darwin ;;
    *) fail "there is no release for $(uname -s)" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) echo "fmg-$system-x64.tar.gz" ;;
    aarch64 | arm64) echo "fmg-$system-arm64.tar.gz" ;;
    *) fail "there is no release for $(uname -m)" ;;
  esac
}

# unpack_release FOLDER ARCHIVE expects the folder's SHA256SUMS in $work.
unpack_release() {
  expected=$(tr -d '\r' <"$work/SHA256SUMS" | awk -v name="$2" '$2 == name || $2 == "*" name { print tolower($1) }')
  [ -n "$expected" ] || fail "$1/SHA256SUMS does not list $2"
  fetch "$1/$2" "$work/archive" || fail "cannot get $1/$2"
  if has sha256sum; then actual=$(sha256sum <"$work/archive"); else actual=$(shasum -a 256 <"$work/archive"); fi
  [ "${actual%% *}" = "$expected" ] || fail "the checksum of $2 is wrong; nothing was installed"
  tar -xzf "$work/archive" -C "$work" fmg || fail "$2 does not hold fmg"
  binary=$work/fmg
}

build() {
  is_checkout "$1" || fail "$from is neither a release nor fmg's source"
  echo "Building fmg, which takes about a minute."
  if has deno; then
    (cd "$1" && deno install --quiet && deno task build) || fail "the build failed"
  elif has npx; then
    (cd "$1" && npx -y deno install --quiet && npx -y deno task build) || fail "the build failed"
  else
    fail "building needs Deno or Node"
  fi
  binary=$1/dist/fmg
}

obtain() {
  if is_checkout "$from"; then
    build "$from"
  elif [ "${from%.tar.gz}" != "$from" ]; then
    fetch "$(dirname "$from")/SHA256SUMS" "$work/SHA256SUMS" || fail "there is no SHA256SUMS beside $from"
    unpack_release "$(dirname "$from")" "$(basename "$from")"
  elif [ "${from%.git}" = "$from" ] && fetch "$from/SHA256SUMS" "$work/SHA256SUMS" 2>"$work/why"; then
    archive=$(archive_name)
    unpack_release "$from" "$archive"
  elif git clone --quiet -- "$from" "$work/source" 2>>"$work/why"; then
    build "$work/source"
  else
    fail "$from is neither a release nor a Git repository: $(cat "$work/why")"
  fi
}

# link NAME makes NAME mean fmg, unless another program has that name.
link() {
  for found in "$folder/$1" "$(command -v "$1" || true)"; do
    if { [ -e "$found" ] || [ -L "$found" ]; } && [ "$(readlink "$found" || true)" != fmg ]; then
      printf 'Did not add the name %s: %s is another program.\n' "$1" "$found"
      return 1
    fi
  done
  ln -sf fmg "$folder/$1" && printf 'It also answers to %s.\n' "$1"
}

main() {
  from='' aliases='' folder=${FMG_INSTALL_DIR:-${FOREMERGE_INSTALL_DIR:-$HOME/.local/bin}}
  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) usage && return ;;
      --from=* | --dir=* | --alias=*) flag=${1%%=*} value=${1#*=} && shift ;;
      --from | --dir | --alias)
        [ $# -ge 2 ] || fail "$1 needs a value"
        flag=$1 value=$2 && shift 2
        ;;
      *) fail "unknown argument $1; try --help" ;;
    esac
    case $flag in
      --from) from=${value%/} ;;
      --dir) folder=$value ;;
      --alias)
        case $value in '' | fmg | [!a-z]* | *[!a-z0-9_-]*) fail "\"$value\" cannot be an alias" ;; esac
        aliases="$aliases $value"
        ;;
    esac
  done
  if [ -z "$from" ]; then
    from=$(dirname "$0")
    is_checkout "$from" || fail "say where to get fmg: --from URL or FOLDER"
  fi

  mkdir -p "$folder" || fail "cannot create $folder"
  work=$(mktemp -d)
  staged=$folder/.fmg.$$
  trap 'rm -rf "$work" "$staged"' EXIT
  trap 'exit 1' HUP INT TERM
  obtain </dev/null

  # The old binary stays until the new one has been seen to run, and running servers keep theirs.
  cp "$binary" "$staged" || fail "cannot write to $folder"
  chmod 755 "$staged"
  version=$("$staged" --version </dev/null) || fail "the binary does not run here; nothing was installed"
  [ ! -d "$folder/fmg" ] || fail "$folder/fmg is a folder"
  mv -f "$staged" "$folder/fmg"
  printf 'Installed %s as %s/fmg.\n' "$version" "$folder"

  link foremerge || true
  for name in $aliases; do link "$name" || true; done
  case :$PATH: in
    *":$folder:"*) [ "$(command -v fmg)" = "$folder/fmg" ] || printf '%s comes first on PATH.\n' "$(command -v fmg)" ;;
    *) printf 'Add %s to PATH.\n' "$folder" ;;
  esac
}

main "$@"
