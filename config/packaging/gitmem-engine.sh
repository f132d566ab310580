#!/bin/sh
# Starts the archive's engine with the archive's libraries. No variable is set, which git and other
# programs that the engine runs would inherit.
# shellcheck disable=SC2016 # The loader itself expands $ORIGIN.
exec "${0%/*}/gitmem-loader" --library-path '$ORIGIN' "${0%/*}/../lib/gitmem/gitmem-engine" "$@"
