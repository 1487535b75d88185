# shellcheck shell=sh
handoff=$(command -v handoff || git config handoff.binary || true)
if [ -x "$handoff" ]; then
  "$handoff" hook git @HOOK@
elif [ -n "$handoff" ]; then
  echo "handoff is gone from $handoff, so nothing can be checked. Install it again, and run handoff init." >&2
  false
else
  echo "handoff is not set up in this clone, so its check is skipped."
fi
