"""HTML, wiki markup and LaTeX as the text that a reader of the page sees."""

import re
from functools import lru_cache
from typing import Any

_UNSEEN = ["script", "style", "noscript", "template", "svg", "iframe"]
_AROUND_THE_CONTENT = "nav, aside, footer, [role=navigation], [role=banner], [role=contentinfo], [hidden]"
# HTML takes a form feed for white space, so one can mark a line end anywhere without changing the page. Marking the
# source is several times as fast as walking the tree.
_BLOCK_TAG = re.compile(
    r"<(?=/?(?:p|div|li|tr|h[1-6r]|blockquote|pre|d[dt]|[ou]l|table|title|section|article|header|footer|nav|aside|main"
    r"|figcaption|caption|address|center|form|details|summary)[\s/>])",
    re.IGNORECASE | re.ASCII,
)
_BREAK_TAG = re.compile(r"<[bB][rR]\b[^<>]*+>")
_CELL_TAG = re.compile(r"<(?=[tT][dhDH][\s>]|option)")
_SPACES = re.compile("  +")
_BLANK_LINES = re.compile(r"\n\s*\n")

_WIKI_NOT_PROSE = frozenset("ref references table gallery math timeline imagemap score graph mapframe".split())  # noqa: SIM905
# Notes are half of an article's markup, and the parser is slow.
_WIKI_NOTE = re.compile(r"<ref\b[^<>]*+(?<!/)>(?:[^<]++|<(?!/?ref))*+</ref>")
_WIKI_NAMESPACE = re.compile(r"\s*[^\W\d][\w-]*:\S")  # "Category:Birds" in any language, but not "Alien: Covenant"
_WIKI_MEDIA = re.compile(r":.*\.(?:jpe?g|png|svg|gif|tiff?|og[gva]|web[mp]|pdf|mid|wav)\s*$", re.IGNORECASE)
_WIKI_LEFTOVER = re.compile(r"''+|__[A-Z]+__| ?\([ ,;]*\)")
_WIKI_VARIANTS = re.compile(r"-\{(?:\w\|)?(?:\s*zh[\w-]*:([^;{}]*)[^{}]*|([^{}]*))\}-")  # Chinese spellings

_LATEX = re.compile(r"""\\(?:[`'^"~=.]\s*(?:\{\\?\w\}|\\?\w)|[cvuHkrdb](?: \w|\{\\?\w\})|[A-Za-z]+|.)|[{}]""")


def html_text(html: str) -> str:
    """All the text, with a blank line between paragraphs."""
    return _node_text(_parsed(html).root)


def page_fields(html: str) -> dict[str, str]:
    """The title of a web page, and its text without menus."""
    tree = _parsed(html)
    title = tree.css_first("title")
    fields = {"title": " ".join(title.text().split()) if title else ""}
    for node in reversed(tree.css(_AROUND_THE_CONTENT)):  # inner ones first
        node.decompose()
    for link in reversed(tree.css("li > a:only-child")):  # an item that is all link belongs to a menu
        if link.parent.text(strip=True) == link.text(strip=True):
            link.decompose()
    content = tree.css_first("main, [role=main]") or tree.body
    return fields | {"text": _node_text(content) if content else ""}


def _parsed(html: str) -> Any:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(_CELL_TAG.sub(" <", _BREAK_TAG.sub("\f", _BLOCK_TAG.sub("\f\f<", html))))
    tree.strip_tags(_UNSEEN)
    return tree


def _node_text(node: Any) -> str:
    text = node.text().replace("\n", " ").replace("\t", " ").replace("\xa0", " ")
    return _BLANK_LINES.sub("\n\n", "\n".join(map(str.strip, _SPACES.sub(" ", text).split("\f")))).strip()


def wiki_text(markup: str) -> str:
    """The prose of a MediaWiki page, without templates, notes, tables, pictures and categories."""
    import mwparserfromhell

    # One unclosed '' would otherwise leave the rest of the page unparsed.
    page = mwparserfromhell.parse(_WIKI_NOTE.sub("", markup), skip_style_tags=True)
    page.nodes = [node for node in page.nodes if _is_wiki_prose(node)]
    text = _WIKI_VARIANTS.sub(lambda found: found[1] or found[2] or "", page.strip_code())
    return _BLANK_LINES.sub("\n\n", _WIKI_LEFTOVER.sub("", text)).strip()


def _is_wiki_prose(node: Any) -> bool:
    kind = type(node).__name__
    if kind == "Wikilink" and ":" in (target := str(node.title)):
        is_shown_in_line = node.text is not None and not target.lower().startswith("category:")
        return not (_WIKI_MEDIA.search(target) or (_WIKI_NAMESPACE.match(target) and not is_shown_in_line))
    return kind != "Tag" or str(node.tag).lower() not in _WIKI_NOT_PROSE


def latex_text(latex: str) -> str:
    """Only commands and braces are touched: exports leave % and $ unescaped, and LaTeX would drop what follows."""
    return _LATEX.sub(lambda found: _latex_command(found[0]), latex)


@lru_cache(maxsize=4096)
def _latex_command(command: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text, get_default_latex_context_db

    if command[1:] in ("%", "&", "$", "#", "_"):
        return command[1]
    # Commands with arguments, such as \emph or \href, vanish, and their arguments stay as text.
    macro = get_default_latex_context_db().get_macro_spec(command[1:])
    has_arguments = macro is not None and (
        callable(macro.simplify_repl) or re.search("%[s(]", macro.simplify_repl or "")
    )
    return "" if command in "{}" or has_arguments else str(LatexNodes2Text().latex_to_text(command))
