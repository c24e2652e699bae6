"""The XML reader: what the dump programs write, what other XML tools make of it, and refusals."""

import random

import pytest

STRUCTURE = """<table_structure name="t">
<field Field="id" Type="int" Null="NO" Key="" Extra="" Comment="" />
<field Field="s" Type="text" Null="YES" Key="" Extra="" Comment="two
lines" />
<field Field="b" Type="blob" Null="YES" Key="" Extra="" Comment="" />
</table_structure>
"""


def document(rows):
    head = '<?xml version="1.0"?>\n<mysqldump xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">\n'
    body = f'<database name="d">\n{STRUCTURE}<table_data name="t">\n{rows}</table_data>\n</database>\n'
    return (head + body + "</mysqldump>\n").encode(errors="surrogateescape")


def row(number, text, blob='<field name="b" xsi:nil="true" />'):
    return f'\t<row>\n\t\t<field name="id">{number}</field><field name="s">{text}</field>{blob}\n\t</row>\n'


def test_controls_are_stripped_from_text_and_logged_but_stay_in_binary(program):
    output = program.convert(stdin=document(row(1, "a\0\x1b\r\nb", '<field name="b">\0\udcff\r</field>')))
    assert output.rows() == [(1, "a\r\nb", "AP8N")]
    assert output.repair_log() == [
        {"row": 1, "column": "s", "repair": "control_chars", "original": "a\0\x1b\r\nb"}
    ]
    assert output.schema()[1]["description"] == "two\nlines"


def test_controls_can_be_kept(program):
    assert program.convert("--keep", "control-chars", stdin=document(row(1, "a\0"))).rows()[0][1] == "a\0"


@pytest.mark.parametrize(
    "text",
    [
        row(1, "<![CDATA[é<</row>]]>&amp;'"),
        row(1, "&#233;<!-- </row> -->&lt;&#x3C;/row>&amp;&apos;"),
        "<row ><field name='b' xsi:nil='1'></field><field\nname='s'>é&lt;&lt;/row&gt;&amp;'</field>"
        "<field name='id'>1</field></row\n>",
    ],
)
def test_any_well_formed_spelling_of_a_row_is_read(program, text):
    rows = program.convert(stdin=document(row(0, "") + text + row(2, "z"))).rows()
    assert rows == [(0, "", None), (1, "é<</row>&'", None), (2, "z", None)]


def test_a_file_saved_with_crlf_reads_as_the_clean_one(program):
    clean = document(row(1, "a\nb") + row(2, "c&#10;\nd"))
    assert program.convert(stdin=clean.replace(b"\n", b"\r\n")).rows() == program.convert(stdin=clean).rows()


def test_a_declared_encoding_is_followed(program):
    dump = document(row(1, "\udce9")).replace(b'"1.0"', b'"1.0" encoding="ISO-8859-1"')
    assert program.convert(stdin=dump).rows() == [(1, "é", None)]


def test_the_fast_path_agrees_with_libxml2(program):
    rng = random.Random(5)
    pieces = [
        "a",
        "word ",
        "é",
        "🙂",
        "&lt;",
        "&gt;",
        "&amp;",
        "&quot;",
        "'",
        "\r",
        "\n",
        "\t",
        "\0",
        "\x1f",
        "\\N",
    ]
    rows = ""
    for number in range(2000):
        text = "".join(rng.choices(pieces, k=rng.choice([0, 1, 2, 90])))
        raw = "".join(rng.choices([*pieces, "\udcff", "\udc80"], k=rng.randrange(9)))
        hexed = f'<field name="b" xsi:type="xs:hexBinary">{rng.randbytes(4).hex()}</field>'
        rows += row(number, text, rng.choice([f'<field name="b">{raw}</field>', hexed]))

    fast = program.convert(stdin=document(rows))
    slow = program.convert(stdin=document(rows.replace("<row>", "<row >")))
    assert len(fast.rows()) == 2000
    assert (fast.rows(), fast.repair_log()) == (slow.rows(), slow.repair_log())


@pytest.mark.parametrize(
    "dump, message",
    [
        (document(row(1, "") + row("x", "")), ":15: t.id: expected a number, found 'x'"),
        (document(row(1, "") + row(2, "", "")), "t.b: this row has no such field"),
        (document(row(1, "") + row(2, "a & b")), "malformed XML"),
        (document(row(1, "") + row(2, "&nbsp;")), "malformed XML"),
        (document(row(1, "<b>x</b>")), "<b> is out of place"),
        (document(row(1, "") + "stray" + row(2, "")), "'stray' stands outside any field"),
        (document("").replace(b"<mysqldump", b'<!DOCTYPE x [<!ENTITY e "e">]><mysqldump'), "DOCTYPE"),
        (document("").replace(b"<table_data", b"<a>" * 300 + b"<table_data"), "more than 256 deep"),
        (document(row(1, "a\nb")).replace(b"\n", b"\r"), "CR alone"),
        (b'<?xml version="1.0"?><resultset></resultset>', "<resultset>"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_xml_is_refused_by_its_cause(program, dump, message):
    assert message in program.refuse(stdin=dump)


def test_the_whole_rows_of_a_cut_dump_can_be_salvaged(program):
    dump = document(row(1, "a") + row(2, "cut here")).split(b" here")[0]
    assert "--allow-incomplete" in program.refuse(stdin=dump)
    assert program.convert("--allow-incomplete", stdin=dump).rows() == [(1, "a", None)]
