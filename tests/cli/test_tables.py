from textclust.cli.progress import Bars
from textclust.cli.tables import print_table


def test_columns_align_with_wide_characters_and_without_controls(capsys):
    print_table(["name", "n"], [["汽车", 5], ["a\x1b[2Jb", 0.25], ["c", None]])
    assert capsys.readouterr().out.splitlines() == ["name        n", "汽车        5", "a [2Jb  0.250", "c           -"]


def test_lines_are_cut_to_a_terminal(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "9")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    print_table(["name"], [["汽车" * 9], ["abcdefghijkl"], ["abcdefghi"]])
    assert capsys.readouterr().out.splitlines() == ["name", "汽车汽车…", "abcdefgh…", "abcdefghi"]


def test_bars_and_notices_go_to_standard_error(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    bars = Bars()
    with bars.stage("reading [a]", 2) as advance, bars.stage("inner", None):
        advance(1)
        bars.notice("skipped [/b]")
    out, err = capsys.readouterr()
    assert out == ""
    assert "reading [a]" in err
    assert "skipped [/b]" in err
