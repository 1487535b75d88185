"""Makes the man page from docs/commands.md, which a test keeps equal to the program's help."""

import re


def escaped(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq").replace("`", r"\(ga")
    return re.sub(r"^\.", r"\\&.", text, flags=re.MULTILINE)


def verbatim(text: str) -> str:
    return f".nf\n{escaped(text)}\n.fi"


def man_page(commands: str, version: str) -> str:
    section = r"^#+ (handoff.*?)\n\n```text\n(.*?)\n\n(.*?)\n```"
    (_, summary, overview), *rest = re.findall(section, commands, re.MULTILINE | re.DOTALL)
    lines = [f'.TH HANDOFF 1 "" "handoff {version}"', ".SH NAME", rf"handoff \- {escaped(summary)}"]
    lines += [".SH SYNOPSIS", verbatim(overview), ".SH COMMANDS"]
    for name, about, usage in rest:
        lines += [f'.SS "{name}"', escaped(about), ".PP", verbatim(usage)]
    return "\n".join(lines) + "\n"
