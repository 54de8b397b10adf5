#!/bin/sh
# An example agent: a script, not a model. Like any command runtime it gets the
# brief on stdin, logs to stderr and prints its result. $1 is the intray program.
set -eu
intray=$1

# The first line of the last answer in the brief, if there is one. Each answer
# is a heading, an empty line, and its words in a fence.
answer=$(awk '
	/^## / { inside = ($0 == "## Answers to act on"); next }
	inside && /^### / { wanted = NR + 3 }
	NR == wanted { answer = $0 }
	END { print answer }
')

if [ -z "$answer" ]; then
	echo "Example script (not a model): the brief holds no answer, so I am asking." >&2
	"$intray" add --kind question \
		--option "Hello, world" --option "Good morning, team" --recommend 1 \
		"Which greeting should the example script (not a model) write?" >&2
	echo "The example script (not a model) asked which greeting to write."
	exit
fi

printf 'Example script (not a model): the answer is "%s".\n' "$answer" >&2
# Removed first, in case the checkout has a link of that name.
rm -f greeting.txt
printf '%s\n\nWritten by the Intray example script, not by a model.\n' "$answer" >greeting.txt
printf 'Example script (not a model): wrote %s/greeting.txt.\n' "$PWD" >&2
printf 'The example script (not a model) wrote "%s" to greeting.txt.\n' "$answer"
