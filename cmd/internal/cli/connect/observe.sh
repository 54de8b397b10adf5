# The hook of intray connect --observe: sh observe.sh STATE PROGRAM, with the event on stdin.
# The CLI waits for it, so it only notes the time, which orders the reports, and takes the event.
at=$(date -u +%Y-%m-%dT%H:%M:%S.%NZ)
event=$(cat)
# A worker sets this for every agent that it runs.
[ -z "$INTRAY_ARTIFACTS" ] || exit 0
# The last report of a session must outlive its terminal.
trap '' HUP
printf %s "$event" | "$2" observe "${0%/*}" "$1" "$at" &
