"""Small SQL dumps for tests of the output, and a look at what a folder holds."""

import random


def create(table):
    return f"CREATE TABLE `{table}` (id int NOT NULL, note text, day date, PRIMARY KEY (id));\n"


def rows(first, count, width=100):
    """Rows that compress badly, the same each time."""
    noise = random.Random(first)
    return [(first + i, noise.randbytes(width // 2).hex(), "2020-01-02") for i in range(count)]


def insert(table, values, verb="INSERT"):
    return f"{verb} INTO `{table}` VALUES {','.join(map(repr, values))};\n"


def dump(table, count, width=100):
    return create(table) + insert(table, rows(0, count, width))


def tree(folder):
    """Every file's bytes, and None for every folder."""
    return {
        str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }
