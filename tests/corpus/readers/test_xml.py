import gzip
import random
from xml.etree import ElementTree

import pytest

from textclust.corpus import limits
from textclust.errors import InputError

WIKI = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo><sitename>W</sitename></siteinfo>
<page><title>Owls</title><ns>0</ns><id>1</id><redirect title="Owl"/>
<revision><text>#REDIRECT [[Owl]]</text></revision></page>
<page><title>Talk:Owl</title><ns>1</ns><id>2</id><revision><text>Hello</text></revision></page>
<page><title>Owl</title><ns>0</ns><id>3</id><revision><text>old</text></revision>
<revision><id>9</id><timestamp>2020-01-02T03:04:05Z</timestamp><contributor><username>U</username></contributor>
<text>{{Box|a={{b}}}}[[File:O.jpg|thumb|An [[owl]]]]An '''owl''' ({{IPA|x}}) is a [[B|bird]].&lt;ref&gt;B&lt;/ref&gt;
{| class="wikitable"
| cell
|}
See [[Owl: The Film]].[[Kategorie:Birds]]</text></revision></page></mediawiki>"""
SOGOU = "".join(
    f"<doc>\n<url>http://example.org/?a=1&b={n}</url>\n<docno>d{n}</docno>\n<contenttitle>地铁票价调整</contenttitle>\n"
    f"<content>{text}</content>\n</doc>\n"
    for n, text in enumerate(["记者昨天了解到，本市地铁将在明年调整票价，市民可以在网上提出意见。", ""])
)


def test_mediawiki(read, save, counted):
    documents = read(save("wiki.xml", WIKI))
    assert (documents.ids, documents.content) == (["3"], ["Owl\nAn owl is a bird.\n\nSee Owl: The Film."])
    assert (documents.columns["date"], documents.columns["author"]) == (["2020-01-02T03:04:05Z"], ["U"])
    assert counted(documents, "redirects") == counted(documents, "no articles") == 1


def test_stack_exchange(read, save):
    posts = """<posts><row Id="1" PostTypeId="1" Title="Is a &lt; b?" Body="&lt;p&gt;Tea &amp;amp; milk&lt;/p&gt;"
    Tags="&lt;tea&gt;&lt;milk&gt;"/>
    <row Id="2" PostTypeId="2" Body="&lt;p&gt;Yes&lt;/p&gt;&lt;p&gt;No&lt;/p&gt;"/></posts>"""
    documents = read(save("Posts.xml", posts))
    assert documents.content == ["Is a < b?\nTea & milk", "Yes\n\nNo"]
    assert documents.columns["tags"][0] == "tea; milk"


def test_pubmed(read, save):
    article = """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article><Journal><JournalIssue>
    <PubDate><Year>2020</Year><Month>Mar</Month></PubDate></JournalIssue></Journal>
    <ArticleTitle>On <i>E. coli</i></ArticleTitle><Abstract><AbstractText>CO<sub>2</sub> rose.</AbstractText>
    <AbstractText>It fell.</AbstractText><CopyrightInformation>(c)</CopyrightInformation></Abstract></Article>
    </MedlineCitation></PubmedArticle></PubmedArticleSet>"""
    two_downloads = 2 * f'<?xml version="1.0"?>\n<!DOCTYPE PubmedArticleSet SYSTEM "absent.dtd">\n{article}\n'
    documents = read(save("pubmed.xml", two_downloads))
    assert documents.content == 2 * ["On E. coli\nCO2 rose.\n\nIt fell."]
    assert (documents.ids[0], documents.columns["date"][0]) == ("7", "2020-03")


@pytest.mark.parametrize(
    "feed",
    [
        """<rss><channel><title>Site</title><item><title>Q&A&nbsp;time</title><link>u</link>
        <description><![CDATA[<p>Fish &amp; chips</p>]]></description></item></channel></rss>""",
        """<feed xmlns="http://www.w3.org/2005/Atom"><title>Site</title><entry><title>Q&amp;A&#160;time</title>
        <link rel="edit" href="x"/><link href="u"/><summary>Fish</summary><content type="xhtml">
        <div xmlns="http://www.w3.org/1999/xhtml"><p>Fish &amp; <b>chips</b></p></div></content></entry></feed>""",
        """<r:RDF xmlns:r="urn:r" xmlns="http://purl.org/rss/1.0/"><channel><link>s</link></channel><item>
        <title>Q&amp;A&#xA0;time</title><link>u</link><description>Fish &amp; chips</description></item></r:RDF>""",
    ],
)
def test_feeds(read, save, feed):
    documents = read(save("feed", feed))
    assert (documents.content, documents.columns["url"]) == (["Q&A\xa0time\nFish & chips"], ["u"])


def test_reuters(read, save):
    stories = """<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS NEWID="1"><TOPICS><D>a</D><D>b</D></TOPICS>
<TEXT>&#2;<TITLE>OIL &lt;X></TITLE><BODY>Up.&#3;</BODY></TEXT></REUTERS>
<REUTERS NEWID="2"><TEXT TYPE="BRIEF">***<TITLE>GOLD</TITLE>Blah blah blah.</TEXT></REUTERS>
<REUTERS NEWID="3"><TEXT TYPE="UNPROC">Raw \x03text</TEXT></REUTERS>"""
    documents = read(save("reut.sgm", stories))
    assert documents.content == ["OIL <X>\nUp.", "GOLD", "Raw text"]
    assert (documents.columns["topics"][0], documents.labels) == ("a; b", None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_sogou_however_it_is_saved(read, save, encoding):
    documents = read(save("news.dat.gz", gzip.compress(SOGOU.replace("\n", "\r\n").encode(encoding))))
    assert documents.content == [
        "地铁票价调整\n记者昨天了解到，本市地铁将在明年调整票价，市民可以在网上提出意见。",
        "地铁票价调整",
    ]
    assert documents.columns["url"][1] == "http://example.org/?a=1&b=1"


def test_wikiextractor_escapes_nothing(read, save):
    text = "AT&T said a < b, <br> and <ref name=x> and <![CDATA[ and ]]>."
    documents = read(save("wiki_00", f'<doc id="5" url="u?a&b" title="The "X" & Y">\nThe "X" & Y\n\n{text}\n</doc>\n'))
    assert documents.content == [f'The "X" & Y\n{text}']


TEXTS = ["the parcel came two weeks late", "my card was charged twice today", "the app crashes when I log in"]


@pytest.mark.parametrize(
    ("outer", "record"),
    [
        (
            "<export><about><by>x</by></about><all>{}</all></export>",
            "<t n='1'><who><name>a</name></who><said>{}</said></t>",
        ),
        ("<data>{}</data>", "<r said='{}' n='1'/>"),
        ("<?xml version='1.0'?><lines>{}</lines>", "<sentence>{}</sentence>"),
        ("<add>{}</add>", "<doc><field name='n'>1</field><field name='body'>{}</field></doc>"),
        ("<root>{}</root>", "<item><tags><item>a</item><item>b</item></tags><text>{}</text></item>"),
        ("{}", "<DOC>\n<DOCNO>1</DOCNO>\n<TEXT>\n<P>{}</P>\n</TEXT>\n</DOC>\n"),
        ("<c><g>{0}</g><g></g></c>", "<d><n>1</n><text>{}</text></d>"),
    ],
)
def test_unknown_xml(read, save, outer, record):
    assert read(save("export.txt", outer.format("".join(map(record.format, TEXTS))))).content == TEXTS


def test_a_file_without_records_is_one_document(read, save):
    story = f"<story><text>{''.join(f'<p>{text}</p>' for text in TEXTS)}</text></story>"
    assert read(save("story.xml", story)).content == ["\n\n".join(TEXTS)]


def test_the_record_option_and_what_lies_between(read, save, counted):
    path = save("a.xml", f"<all><a>{TEXTS[0]}</a><b>odd</b><a>{TEXTS[1]}</a><b>last</b></all>")
    assert (read(path).content, counted(read(path), "<b>")) == (TEXTS[:2], 2)
    assert read(path, record="b").content == ["odd", "last"]
    assert len(read(path, record="a,b")) == 4
    with pytest.raises(InputError, match=r"no <c> element.*all, a, b"):
        read(path, record="c")


def test_random_texts_equal_those_of_another_parser(read, save):
    rng = random.Random(0)
    pieces = [
        "word ",
        "é中",
        "&amp;",
        "&lt;",
        "&#x1F600;",
        "&#38;",
        "<![CDATA[a & <x> &amp; ]] >]]>",
        "<!-- & > -->",
        "\n",
        ">",
    ]
    xml = "<all>" + "".join(f"<text>x{''.join(rng.choices(pieces, k=200))}x</text>" for _ in range(300)) + "</all>"
    assert read(save("a.xml", xml)).content == [element.text for element in ElementTree.fromstring(xml)]


@pytest.mark.parametrize("whole", [WIKI, SOGOU])
def test_a_file_cut_short_is_refused(read, save, whole):
    for length in range(len(whole) - 60, len(whole) - 1, 7):
        with pytest.raises(InputError, match=r"cut\.xml, line \d+: the XML is cut short"):
            read(save("cut.xml", whole[:length]))


def test_only_entities_with_their_own_text_are_resolved(read, save):
    secret = save("secret.txt", "hidden words").as_uri()
    definitions = save("more.dtd", '<!ENTITY c "hidden words">').as_uri()
    doctype = f'<!DOCTYPE r SYSTEM "{definitions}" [\n<!ENTITY a "own"><!ENTITY b SYSTEM "{secret}">\n]>'
    assert read(save("a.xml", doctype + "<r><d>&a; &b;</d><d>&c; &uuml;</d></r>")).content == ["own &b;", "&c; ü"]


def test_limits(read, save, monkeypatch):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    with pytest.raises(InputError, match="amplification"):
        read(save("a.xml", f'<!DOCTYPE r [<!ENTITY e0 "ha">{entities}]><r><d>&e10;</d><d>x</d></r>'))
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 100_000)
    with pytest.raises(InputError, match="over the limit"):
        read(save("b.xml", f"<r><d>{'<p>word</p>' * 50_000}</d></r>"), record="d")


@pytest.mark.parametrize("first", ["<b>Great</b> phone", "<user> thanks a lot", "<p>one</p>", "<3 this"])
def test_lines_that_start_with_a_bracket_are_no_xml(read, save, first):
    assert len(read(save("lines.txt", "\n".join([first, *TEXTS])))) == 4


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [
        ("ISO-8859-2", "iso8859-2", "the town of Łódź"),
        ("windows-1251", "cp1251", "the word мир"),
        ("gb2312", "gbk", "朱镕基今天在北京会见了来访的客人"),
        ("gb2312", "utf-8", "saved again as 朱镕基"),
    ],
)
def test_the_declared_encoding(read, save, declared, saved, text):
    xml = f'<?xml version="1.0" encoding="{declared}"?><r><d>plain words</d>\n<d>{text}</d></r>'
    assert read(save("a.xml", xml, saved)).content[1] == text
