"""Folder dumps for tests of --part."""

from support.tables import create, insert, rows

METADATA = "# Started dump at: 2024-01-02 03:04:05\n# Finished dump at: 2024-01-02 03:04:06\n"
CHUNKS = {"orders": [300, 40, 500, 10, 220, 90], "users": [120, 7], "empty": []}


def chunk_rows(number, count):
    """Every seventh row has a date that is repaired and logged."""
    return [(key, note, day if key % 7 else "2019-02-30") for key, note, day in rows(number * 1000, count)]


def mydumper_folder(program, name="dump", verb="INSERT"):
    program.write(f"{name}/metadata", METADATA)
    program.write(f"{name}/shop-schema-create.sql", "CREATE DATABASE `shop`;\n")
    for table, counts in CHUNKS.items():
        program.write(f"{name}/shop.{table}-schema.sql", create(table))
        for number, count in enumerate(counts):
            program.write(
                f"{name}/shop.{table}.{number:05}.sql", insert(table, chunk_rows(number, count), verb)
            )
    return program.folder / name


def tab_folder(program, name="dump"):
    for table, counts in CHUNKS.items():
        values = chunk_rows(0, sum(counts))
        program.write(f"{name}/{table}.sql", create(table))
        program.write(f"{name}/{table}.txt", "".join(f"{key}\t{note}\t{day}\n" for key, note, day in values))
    return program.folder / name


def assert_same_result(merged, single):
    assert merged.tables == single.tables
    for name in single.tables:
        assert merged.rows(name) == single.rows(name)
        assert merged.schema(name) == single.schema(name)
        assert merged.repair_log(name) == single.repair_log(name)
        assert merged.table(name) | {"shards": []} == single.table(name) | {"shards": []}
