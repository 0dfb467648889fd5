import pytest

from textclust.errors import InputError

RECORDS = {
    "RIS": "{n}.\nTY  - JOUR\nAU  - A\nAU  - B\nT1  - {title}\nN2  - {start}\n{end}\nY1  - 2020//\nER  -\n\nSee x\n\n",
    "MEDLINE": "PMID- {n}\nDP  - 2020 Jan\nTI  - {title}\nAB  - {start}\n      {end}\nFAU - A\nFAU - B\n\n",
    "Web of Science": "PT J\nAU A\n   B\nTI {title}\nID X\nAB {start}\n   {end}\nPY 2020\nUT {n}\nER\n\n",
    "RefWorks": "RT Journal Article\nA1 A; B\nT1 {title}\nYR 2020\nAB {start}\n{end}\nDS CNKI\n\n",
    "EndNote": "%0 Journal Article\n%A A\n%A B\n%T {title}\n%D 2020\n%X {start}\n{end}\n\n",
    "NoteExpress": "{{Reference Type}}: Thesis\n{{Title}}: {title}\n{{Author}}: A\n{{Author}}: B\n{{Year}}: 2020\n"
    "{{Abstract}}: {start}\n{end}\n\n",
    "E-Study": "DataType: 1\nTitle-题名: {title}\nAuthor-作者: A; B\nYear-年: 2020\nSummary-摘要: <正>{start}\n{end}\n",
    "CNKI": "SrcDatabase-来源库: 期刊\nTitle-题名:  {title}\nAuthor-作者: A; B\nSummary-摘要: {start} {end}\n"
    "PubTime-发表时间: 2020-01-02\n\n",
    "Wanfang": "【篇名】{title}\n【作者】A; B\n【年份】2020\n【摘要】{start}\n{end}\n----------\n",
    "Cochrane": "Record #{n} of 3\nID: C{n}\nAU: A\nAU: B\nTI: {title}\nYR: 2020\nAB: {start} {end}\n\n",
    "BibTeX": "@article{{same,\n author={{A; B}},\n Title = {{{title}}},\n year=2020, note={{a}}, note={{b}},\n"
    ' abstract="{start}\n   {end}"\n}}\n',
}


def export(style, n_records=3):
    fields = {"start": "We show that", "end": "AI helps."}
    return "".join(RECORDS[style].format(n=n, title=f"Paper {n}", **fields) for n in range(n_records))


@pytest.mark.parametrize("style", RECORDS)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_title_and_abstract_are_the_text(read, save, style, encoding, line_end):
    documents = read(save("export.txt", export(style).replace("\n", line_end), encoding))
    assert documents.content == [f"Paper {n}\nWe show that AI helps." for n in range(3)]
    assert (documents.columns["author"], documents.columns["year"]) == (["A; B"] * 3, ["2020"] * 3)
    assert documents.labels is None


@pytest.mark.parametrize("style", RECORDS)
def test_long_exports_joined_with_their_boms(read, save, style):
    documents = read(save("export.txt", 2 * ("\ufeff" + export(style, 900))))
    assert documents.content == 2 * [f"Paper {n}\nWe show that AI helps." for n in range(900)]


@pytest.mark.parametrize("style", ["RIS", "Web of Science", "BibTeX"])
def test_a_record_without_its_end_is_refused(read, save, style):
    with pytest.raises(InputError, match="cut short"):
        read(save("export.txt", export(style).rpartition("helps")[0]))


def test_chinese_in_gbk_is_joined_without_a_space(read, save):
    record = "%0 Thesis\n%T 校园食堂的满意度调查\n%X 本文调查了学生对食堂的意见，\n并且提出改进的建议。\n%W CNKI\n\n"
    assert (
        read(save("cnki.txt", record * 2, "gbk")).content[1]
        == "校园食堂的满意度调查\n本文调查了学生对食堂的意见，并且提出改进的建议。"
    )


def test_bibtex_commands_abbreviations_and_faults(read, save, counted):
    text = r"""% a comment
@string{jo = "Journal"}
@book{a, title={{DNA} of M{\"u}ller \& \emph{sons}}, abstract={Up 5% or 6\%, for $3}, journal=jo}
@misc{b, title={never closed}
@misc{c, title={Last}}"""
    documents = read(save("a.bib", text))
    assert (documents.ids, documents.content) == (["a", "c"], ["DNA of Müller & sons\nUp 5% or 6%, for $3", "Last"])
    assert (documents.columns["journal"][0], counted(documents, "cannot be parsed")) == ("Journal", 1)


@pytest.mark.parametrize(
    "lines",
    [
        ["RT @a: the match was great", "NO way that was a goal", "SO good", "RT @b: see you"],
        ["RT @a: what a game", "T1 won again", *["so good to watch"] * 10],
        ["PT was helpful today", "SO much pain in my knee", "ER visit took hours", "all fine"],
        ["【标题】新品上市", "【作者】很好", "【好评】物流很快"],
        ["@anna {hello} there", "@ben(thanks) a=b", "fine"],
    ],
)
def test_posts_that_start_like_tags_stay_lines(read, save, lines):
    assert read(save("posts.txt", "\n".join(lines))).content == lines


def test_an_export_copied_from_a_web_page(read, save):
    copied = export("RIS").replace("  - ", "\xa0 – ")
    assert read(save("a.txt", copied)).content[2] == "Paper 2\nWe show that AI helps."


@pytest.mark.parametrize("style", ["MEDLINE", "E-Study", "EndNote"])
def test_a_style_without_an_end_mark_notes_an_unfinished_line(read, save, counted, style):
    assert not read(save("whole.txt", export(style))).counts
    assert counted(read(save("cut.txt", export(style).rpartition("helps")[0])), "cut short") == 1
