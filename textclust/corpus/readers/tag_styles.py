"""The styles of tagged records, and the columns that their tags become."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    form: str
    tag: str  # a pattern for the start of a field's first line, with the tag as its group
    names: str  # the column for each tag, as "column=TAG,TAG"; of several tags the first that a record has counts
    first: str | None = None  # the tag that opens a record; None for the one that opens the file
    last: str | None = None
    lists: tuple[str, ...] = ()  # tags whose further lines are further values

    @property
    def columns(self) -> dict[str, list[str]]:
        return {name: tags.split(",") for name, _, tags in (entry.partition("=") for entry in self.names.split("|"))}


# The start of a tag in any of the styles. One search for it rules most files out.
ANY_TAG = re.compile(r"\n(?:[A-Z][A-Z0-9]|[A-Z][A-Za-z]+-|DataType|%|\{[^\"]|【)")
_DASHED = r"([A-Z][A-Z0-9]{1,3}) {0,2}[-–—](?: |$)"
STYLES = (
    Style(
        form="RIS",
        tag=_DASHED,
        names="title=TI,T1,CT,BT|abstract=AB,N2|author=AU,A1|year=PY,Y1|date=DA|journal=JF,JO,T2,JA|keywords=KW"
        "|doi=DO|url=UR|reference=ID",
        first="TY",
        last="ER",
    ),
    Style(
        form="MEDLINE",
        tag=_DASHED,
        names="id=PMID|title=TI,BTI|abstract=AB,OAB|author=FAU,AU|date=DP|journal=JT,TA|keywords=OT|mesh=MH",
        first="PMID",
    ),
    Style(
        form="Web of Science",
        tag=r"([A-Z][A-Z0-9])(?: |$)",
        names="id=UT|title=TI|abstract=AB|author=AF,AU|year=PY|journal=SO|keywords=DE|keywords_plus=ID|doi=DI",
        first="PT",
        last="ER",
        lists=("AU", "AF", "C1", "CR"),
    ),
    Style(
        form="RefWorks",
        # Further lines are not indented here, and may well start with "AI " or "CT ".
        tag=r"(RT|SR|ID|A[1-6BDN]|T[1-3]|J[FO]|YR|FD|VO|I[SP]|[SOP]P|K1|NO|ED|PB|"
        r"U[1-5L]|SN|C[LNR]|L[AK]|D[OBS])(?: |$)",
        names="title=T1|abstract=AB|author=A1|year=YR|date=FD|journal=JF,JO|keywords=K1|doi=DO|url=LK,UL|reference=ID",
        first="RT",
    ),
    Style(
        form="EndNote",
        tag=r"%([^\sa-z])(?: |$)",
        names="title=T|abstract=X|author=A|year=D|date=8|journal=J,B|keywords=K|doi=R|url=U|address=+|kind=0",
        first="0",
    ),
    Style(
        form="NoteExpress",
        tag=r"\{([^{}\n]{1,40})\}[:：]",
        names="title=Title,题名,标题|abstract=Abstract,摘要|author=Author,作者|year=Year,年|date=Date"
        "|journal=Journal,Source,来源|keywords=Keywords,关键词|doi=DOI|url=URL",
    ),
    Style(
        form="CNKI",
        tag=r"(DataType|[A-Z][A-Za-z]{1,20}(?=-[^\s:：]))[^\s:：]{0,12}[:：]",  # such as "Title-题名:"
        names="title=Title|abstract=Summary|author=Author|year=Year|date=PubTime|journal=Source|keywords=Keyword"
        "|doi=DOI|url=Link,URL",
    ),
    Style(
        form="Wanfang or CSSCI",
        tag=r"【([^【】\n]{1,12})】",
        names="title=篇名,来源篇名,题名|abstract=摘要|author=作者,来源作者|year=年,年份,年代卷期"
        "|journal=刊名,期刊,期    刊,出处|keywords=关键词,关 键 词",
    ),
    Style(
        form="Ovid or Cochrane",
        tag=r"([A-Z]{2,3})(?: {1,2}-|:)(?: |$)",
        names="title=TI|abstract=AB|author=AU|year=YR,PY|journal=SO|keywords=KY,KW|doi=DOI,DO|reference=ID",
    ),
)
