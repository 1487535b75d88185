# shellcheck shell=sh
handoff_refs=$(cat)
CHECK <<HANDOFF_REFS || exit
$handoff_refs
HANDOFF_REFS
# Hands the refs on to the commands below.
exec <<HANDOFF_REFS
$handoff_refs
HANDOFF_REFS
