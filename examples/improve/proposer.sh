#!/bin/sh
# Stands in for a model. It always has the same ideas, and likes whatever passes the gate.
if [ "${HARNESS_PASS-}" = verdict ]; then
    echo '{"keep": true, "why": "It adds a word, and nothing else."}'
else
    cat ideas.json
fi
