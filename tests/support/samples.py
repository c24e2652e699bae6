"""Small dumps for the tests of the command line."""

from support.program import FIXTURES

SHOP = FIXTURES / "shop.sql"


def table(name, columns, *rows):
    """A CREATE TABLE and, if there are rows, an INSERT."""
    inserts = f"INSERT INTO `{name}` VALUES " + ",".join(f"({row})" for row in rows) + ";\n" if rows else ""
    return f"CREATE TABLE `{name}` ({columns});\n{inserts}"


def counted(rows):
    """One table `t` of that many rows, which compress poorly."""
    return table(
        "t", "id int, word text", *(f"{i},'{i * 0x9E3779B97F4A7C15 % 2**64:x}'" for i in range(rows))
    )
