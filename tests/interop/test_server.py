"""What a real server dumps must convert to what it gives to SELECT."""

import os
import random

import pytest
from support.random_tables import random_table
from support.server_rows import EXACT, Tables

# For a wider search: SEEDS=100 pytest tests/interop/test_server.py
SEEDS = range(int(os.environ.get("SEEDS", "1")))


@pytest.fixture(scope="module", params=SEEDS)
def filled(request, mariadb):
    """The name of a database of random tables, and what it holds."""
    rng = random.Random(request.param)
    name = f"seed{request.param}"
    script = "".join(random_table(rng, f"t{i}") for i in range(30))
    mariadb.run(f"CREATE DATABASE {name}; USE {name}; SET sql_mode = 'ALLOW_INVALID_DATES';\n{script}")
    return name, Tables(mariadb, name)


def check(output, tables, names):
    assert sorted(output.tables) == sorted(names)
    for table in output.tables:
        for got, want in zip(tables.rows_in(output, table), tables.rows[table], strict=True):
            assert got == want, table


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--hex-blob --complete-insert",
        "--skip-extended-insert --compact",
        "--default-character-set=binary",
        "--replace --skip-quote-names --databases",
        "--xml",
        "--xml --hex-blob",
    ],
)
def test_a_dump_holds_what_the_server_does(program, mariadb, filled, options):
    name, tables = filled
    dump = program.write("dump", mariadb.dump(*options.split(), name))
    check(program.convert(dump, *EXACT), tables, tables.kinds)


@pytest.mark.parametrize("options", ["", '--fields-terminated-by=, --fields-optionally-enclosed-by="'])
def test_a_tab_folder_holds_what_the_server_does(program, mariadb, filled, options):
    name, tables = filled
    folder = mariadb.folder / f"{name}-{len(options)}"
    folder.mkdir()
    # The server writes ucs2, utf16 and utf32 with no escapes, and cannot read them back itself.
    wide = mariadb.run(
        f"SELECT table_name FROM information_schema.columns WHERE table_schema = '{name}'"
        " AND character_set_name IN ('ucs2', 'utf16', 'utf32')"
    )
    names = [table for table in tables.kinds if [table] not in wide]
    # Any other character set would damage the blobs.
    mariadb.dump(f"--tab={folder}", "--default-character-set=binary", *options.split(), name, *names)
    check(program.convert(folder, *EXACT, *options.split()), tables, names)


def characters_of(mariadb, charset, width):
    """Every byte sequence that the server reads as one character, and that in UTF-8: both in hex."""
    ranges = [(0, 0xFF), (0x8000, 0xFFFF), (0x8FA100, 0x8FFEFF)][:width]
    sequences = " UNION ALL ".join(
        f"SELECT LPAD(HEX(seq), {2 * size}, '0') AS h FROM seq_{low}_to_{high}"
        for size, (low, high) in enumerate(ranges, 1)
    )
    text = f"CONVERT(UNHEX(h) USING {charset})"
    found = mariadb.run(
        f"SELECT h, HEX(CONVERT({text} USING utf8mb4)) FROM ({sequences}) s WHERE CHAR_LENGTH({text}) = 1",
        "sets",
    )
    return {h: code for h, code in found if code != "3F" or h == "3F"}


def test_every_character_of_every_set_is_read_as_the_server_reads_it(program, mariadb):
    mariadb.run("CREATE DATABASE sets")
    script, want = [], {}
    for name, _, _, width in mariadb.run("SHOW CHARACTER SET"):
        if name.startswith(("utf", "ucs", "binary")):
            continue
        valid = characters_of(mariadb, name, int(width))
        invalid = [h for h in map("{:02X}".format, range(256)) if h not in valid]
        want[name] = [bytes.fromhex("".join(valid.values())).decode()] + ["\ufffd"] * len(invalid)
        rows = ",".join(f"(0x{h})" for h in ["".join(valid), *invalid])
        script.append(f"CREATE TABLE `{name}` (c longtext CHARSET {name});")
        script.append(f"INSERT INTO `{name}` VALUES {rows};")
    output = program.convert(*EXACT, "--repair", "invalid-text", stdin="\n".join(script))
    for name, rows in want.items():
        assert [text for (text,) in output.rows(name)] == rows, name
