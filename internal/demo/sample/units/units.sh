#!/bin/sh
set -eu
root=$(dirname "$0")

require_number() {
	case ${1#-} in
	'' | *[!0-9]*) echo "units: not a whole number: $1" >&2 && exit 2 ;;
	esac
}

for file in "$root"/lib/*.sh; do . "$file"; done

"convert_$(echo "$1" | tr - _)" "${2-}"
