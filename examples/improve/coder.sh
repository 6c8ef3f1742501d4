#!/bin/sh
# Stands in for a model. It can do one kind of task: "Add LINE to FILE".
[ "$HARNESS_PASS" = write ] || exit 0
read -r verb line _ file
if [ "$verb" = Add ]; then echo "$line" >>"$file"; fi
