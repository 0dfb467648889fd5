"""A page gets passed on, so it names files without the folders of the computer that made it."""

import re
from pathlib import PurePath

from textclust.report.style import Summary

# An absolute path or an address among the words of a command, which are quoted where they hold spaces.
_IN_COMMAND = re.compile(r"""'(?:--[\w-]+=)?([^']+)'|(?:--[\w-]+=)?(\S+)""")


class Folders:
    """The folders that the inputs and the command of a run lie in."""

    def __init__(self, summary: Summary) -> None:
        words = [quoted or bare for quoted, bare in _IN_COMMAND.findall(summary["command"])]
        paths = [path for path in {*summary["inputs"], *words} if PurePath(path).is_absolute() or "://" in path]
        folders = {path.rstrip("/\\").removesuffix(PurePath(path).name) for path in paths} - {"", "/"}
        self._pattern = re.compile("|".join(map(re.escape, sorted(folders, key=len, reverse=True))) or "(?!)")

    def hide(self, text: str) -> str:
        return self._pattern.sub("", text)

    def hide_in_all(self, texts: list[str]) -> list[str]:
        return list(map(self.hide, texts)) if self._pattern.search("\n".join(texts)) else texts
