#!/bin/sh
failed=0

# expect OUTPUT ARGUMENT...
expect() {
	want=$1 && shift
	got=$(sh units.sh "$@" 2>&1)
	[ "$got" = "$want" ] || { echo "FAIL units.sh $*: got $got, want $want" && failed=1; }
}

# refuse ARGUMENT...
refuse() {
	if sh units.sh "$@" >/dev/null 2>&1; then echo "FAIL units.sh $*: was accepted" && failed=1; fi
}

for file in test/*.sh; do . "./$file"; done
exit $failed
