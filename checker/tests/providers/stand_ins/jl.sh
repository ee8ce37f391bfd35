#!/bin/sh
# Hands its arguments to the test's process, which has the real jl loaded, through two pipes.
printf '%s\n' "$@" >"$MOCK_JL/request"
{ read -r code && cat; } <"$MOCK_JL/answer"
exit "$code"
