"""The tool's commands, as its help lists them and as pages write them."""

import os
import re
import subprocess
from dataclasses import dataclass
from functools import cache

TUNEWRIGHT = os.environ["TUNEWRIGHT"]


@dataclass
class Command:
    options: list[list[str]]  # each with all its spellings
    members: list[str]


@cache
def describe(*words: str) -> Command:
    text = subprocess.check_output([TUNEWRIGHT, *words, "--help"], text=True)

    def listed(title: str) -> list[str]:
        section = re.search(rf"^{title}:\n((?:.+\n)*)", text, re.MULTILINE)
        return re.findall(r"^  (\S+)", section[1], re.MULTILINE) if section else []

    return Command([names.split(",") for names in listed("Options")], listed("Subcommands"))


def all_commands(*group: str) -> list[tuple[str, ...]]:
    members = describe(*group).members
    return [group, *(words for member in members for words in all_commands(*group, member))]


def invocations(line: str) -> list[list[str]]:
    """The arguments of each `tunewright` in a line of shell, without what is quoted."""
    line = re.sub(r"\"[^\"]*\"|'[^']*'", "QUOTED", line).split(" #")[0]
    found = re.findall(r"(?:^|(?<!--target)\s|\(|bin/)tunewright +([\w-][^|;&<>)]*)", line)
    return [[word.strip("[].") for word in arguments.split()] for arguments in found]


def unknown_words(arguments: list[str]) -> list[str]:
    words: list[str] = []
    for word in arguments:
        if word.startswith("-") or not describe(*words).members:
            break
        if word.isupper():  # stands for any command
            return []
        if word not in describe(*words).members:
            return [word]
        words.append(word)
    known = {name for names in describe(*words).options for name in names}
    given = [word.split("=")[0] for word in arguments if re.match("--?[a-z]", word)]
    if words in (["bench"], ["nightly"]):  # they hand these to Google Benchmark
        given = [option for option in given if not option.startswith("--benchmark_")]
    return [option for option in given if option not in known]
