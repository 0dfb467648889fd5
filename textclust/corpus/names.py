"""The usual names of columns, and how a name as typed is matched with them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from textclust.errors import InputError


@lru_cache(4096)
def name_key(name: str) -> str:
    """A column name without case, spacing, punctuation, or the "(2)" that tells equal names apart."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r" \(\d+\)$|[\W_]", "", folded) or folded.strip()


def _tiers(*tiers: str) -> tuple[frozenset[str], ...]:
    return tuple(frozenset(tier.split()) for tier in tiers)


# Earlier tiers win over later ones.
ID = _tiers(
    "id",
    "docid documentid textid 编号 編號 文档编号 文档id",
    "uid uuid guid identifier articleid recordid rowid 序号 序號",
    "eid ut utuniquewosid pmid responseid respondentid issuekey",
)
TEXT = _tiers("text 文本", "texts content contents body fulltext rawtext selftext 内容 內容 正文 文本内容 內文")
ABSTRACT = _tiers("abstract abstractnote ab 摘要 summary摘要")
TITLE = _tiers("title articletitle documenttitle reviewtitle ti 标题 標題 题名 题目 篇名 title题名", "headline subject")
JIRA_KEY = _tiers("issuekey")
JIRA_TEXTS = _tiers("summary", "description")
# These name the text only when the cells agree: a "comment" column may be a side note.
MAYBE_TEXT = frozenset().union(
    *ABSTRACT,
    *TITLE,
    *_tiers(
        "answer article comment comments description details doc document feedback message post query question",
        "response review reviewtext sentence summary tweet utterance",
        "评论 評論 评论内容 描述 文章 文档 句子 问题 問題 留言 反馈",
    ),
)
LABEL = _tiers(
    "label 标签 標籤",
    "labels category class topic 类别 類別 分类 分類 主题 主題",
    "categories cat truth gold target intent classname labelname",
)
CLUSTER = _tiers("cluster", "clusterid predicted prediction pred 簇 聚类")
LINK = _tiers("link", "constraint relation type kind 约束 关系")
LINK_FIRST = _tiers("a", "id1 ida first left source from")
LINK_SECOND = _tiers("b", "id2 idb second right target to")
WORD = _tiers("word words stopword stopwords term terms 词 词语 停用词")

DOCUMENT_HEADERS = MAYBE_TEXT.union(*ID, *TEXT, *LABEL)
_JOINED_IDS = {name + "id" for name in MAYBE_TEXT}
_ID_ENDING = re.compile(
    r"(?:(?<![A-Za-z])(?i:(?:o|u|uu|gu)?id|identifier|no|nr|number)|(?<=[a-z])I[dD]|#|[编序单編單][号號])[\s.:)]*$"
)


def ends_in_id(name: str) -> bool:
    """True for review_id, reviewId, Ticket # and 微博id, but not for paid."""
    return bool(_ID_ENDING.search(unicodedata.normalize("NFKC", name))) or name_key(name) in _JOINED_IDS


def usual_columns(columns: Iterable[str], tiers: Iterable[frozenset[str]]) -> list[str]:
    """The columns whose names are in the first tier that has any."""
    keys = {column: name_key(column) for column in columns}
    return next((found for tier in tiers if (found := [column for column, key in keys.items() if key in tier])), [])


def matching_columns(field: str, columns: list[str]) -> list[str]:
    """The columns that the user may mean: by exact name, by loose name, or by position from 1."""
    if field in columns:
        return [field]
    by_position = [column for position, column in enumerate(columns, 1) if str(position) == field]
    return [column for column in columns if name_key(column) == name_key(field)] or by_position


def named_column(field: str, columns: list[str], option: str, file: str) -> str:
    """The one column that the user means."""
    found = matching_columns(field, columns)
    if len(found) != 1:
        raise InputError(
            f"{file} has {'several columns like' if found else 'no column'} {field!r}. "
            f"Give {option} one of: {listed(map(repr, columns), 30)}."
        )
    return found[0]


def listed(names: Iterable[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    names = list(names)
    shown = ", ".join(name if len(name) <= 100 else name[:100] + "…" for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")
