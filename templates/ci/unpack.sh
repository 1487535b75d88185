# shellcheck shell=sh disable=SC2154
mkdir -p "$into"
curl --fail --silent --show-error --location --output "$into/archive" "${HANDOFF_SOURCE%%#*}"
case $HANDOFF_SOURCE in *#sha256=*) echo "${HANDOFF_SOURCE##*=}  $into/archive" | sha256sum --check --quiet || exit ;; esac
tar --extract --gzip --strip-components 1 --file "$into/archive" --directory "$into"
