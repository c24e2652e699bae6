"""Delimited text against what a real server writes with INTO OUTFILE and reads with LOAD DATA."""

import random

import pytest

TABLE = "CREATE TABLE t (id int, a text, e enum('x','NULL','a,b',''), b text) CHARSET utf8mb4;"
PIECES = ["a", "N", "NULL", "0", "é", " ", ",", "\t", "|", '"', "\\", "\n", "\r", "\0", "word" * 9]
DIALECTS = {
    "tab": ("\\t", "", "\\\\", "\\n"),
    "csv": (",", '"', "\\\\", "\\n"),
    "unquoted": (",", "", "\\\\", "\\n"),
    "crlf": (",", '"', "\\\\", "\\r\\n"),
}


def spellings(dialect):
    """The dialect as a clause and as options."""
    field, enclosure, escape, line = dialect
    clause = (
        f"CHARACTER SET utf8mb4 FIELDS TERMINATED BY '{field}' OPTIONALLY ENCLOSED BY '{enclosure}' "
        f"ESCAPED BY '{escape}' LINES TERMINATED BY '{line}'"
    )
    names = ("fields-terminated", "fields-enclosed", "fields-escaped", "lines-terminated")
    return clause, [f"--{name}-by={value}" for name, value in zip(names, dialect, strict=True)]


def held(mariadb, database):
    def text(cell):
        return None if cell == "NULL" else bytes.fromhex(cell).decode()

    rows = mariadb.run("SELECT id, HEX(a), HEX(CONCAT(e)), HEX(b) FROM t ORDER BY id", database)
    return [(int(number), *map(text, cells)) for number, *cells in rows]


def converted(program, options, path):
    return program.convert(*options, program.write("schema.sql", TABLE), path).rows()


@pytest.mark.parametrize("name", DIALECTS)
def test_what_the_server_writes(mariadb, program, name):
    draw = random.Random(name)
    clause, options = spellings(DIALECTS[name])
    path = mariadb.folder / f"outfile_{name}.csv"

    def value():
        return (
            "NULL"
            if draw.random() < 0.1
            else f"x'{''.join(draw.choices(PIECES, k=draw.randrange(5))).encode().hex()}'"
        )

    rows = ",".join(f"({n},{value()},{draw.randint(1, 4)},{value()})" for n in range(1, 3000))
    mariadb.run(
        f"CREATE DATABASE outfile_{name}; USE outfile_{name}; {TABLE}"
        f"INSERT INTO t VALUES (0,'','x',''),{rows};"
        f"SELECT * FROM t INTO OUTFILE '{path}' {clause};"
    )
    assert converted(program, options, program.write("t.csv", path.read_bytes())) == held(
        mariadb, f"outfile_{name}"
    )


@pytest.mark.parametrize("name", ["tab", "csv"])
def test_what_the_server_reads(mariadb, program, name):
    """Fields that no server would write: stray quotes, needless escapes, NULL in each spelling."""
    draw = random.Random(name)
    clause, options = spellings(DIALECTS[name])
    separator = "," if name == "csv" else "\t"
    inner = ["a", "NULL", "\\N", "\\n", "\\q", '\\"', "\\\\", "\\,", "\\\n", 'a"a', 'a""a', " ", "\\Z", "é"]

    def field():
        text = "".join(draw.choices(inner, k=draw.randrange(4)))
        return draw.choice([text, f'"{text}"'])

    text = "".join(
        separator.join([str(n), field(), draw.choice(["x", "\\N", "NULL"]), field()]) + "\n"
        for n in range(3000)
    )
    path = mariadb.folder / f"infile_{name}.csv"
    path.write_text(text)
    mariadb.run(
        f"CREATE DATABASE infile_{name}; USE infile_{name}; {TABLE}"
        f"LOAD DATA INFILE '{path}' INTO TABLE t {clause};"
    )
    assert converted(program, options, program.write("t.csv", text)) == held(mariadb, f"infile_{name}")
