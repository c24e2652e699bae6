"""BigQuery's datasets and tables, without HTTP. The rows are in DuckDB, which also runs the SQL.

Where Google does not say what happens, it does what is worst for a client: a copy that replaces a
table brings the source's expiry, and drops the description and labels.
"""

import copy
import itertools
import re
import time

import duckdb
import pyarrow as pa

from support.bigquery_files import DECIMALS, TEXTS, BadFile, read_rows, type_of

LEGACY_NAMES = {"INT64": "INTEGER", "FLOAT64": "FLOAT", "BOOL": "BOOLEAN"}
LAYOUT = ("timePartitioning", "rangePartitioning", "clustering")
KEY_TYPES = {"INT64", "STRING", "BYTES", "BOOL", "DATE", "DATETIME", "TIMESTAMP", *DECIMALS}
STORAGE = {
    "INT64": ("BIGINT", pa.int64()),
    "FLOAT64": ("DOUBLE", pa.float64()),
    "BOOL": ("BOOLEAN", pa.bool_()),
    "BYTES": ("BLOB", pa.binary()),
    "DATE": ("DATE", pa.date32()),
    "TIME": ("TIME", pa.time64("us")),
    "DATETIME": ("TIMESTAMP", pa.timestamp("us")),
    "TIMESTAMP": ("TIMESTAMPTZ", pa.timestamp("us", "UTC")),
    # DuckDB has no decimal as wide as BIGNUMERIC.
    **dict.fromkeys((*TEXTS, "BIGNUMERIC"), ("VARCHAR", pa.string())),
}
QUOTED = re.compile(r"""`(?:[^`\\\n]|\\.)+`|'(?:[^'\\\n]|\\.)*'""")
ADD_COLUMN = (
    r"\s*ADD COLUMN IF NOT EXISTS (#\d+) (\w+)(?:\((\d+), (\d+)\))?"
    r"(?: OPTIONS \(description = (#\d+)\))?,?"
)


class Refusal(Exception):
    def __init__(self, status, reason, message):
        super().__init__(message)
        self.status, self.reason = status, reason


def need(condition, message, status=400, reason="invalid"):
    if not condition:
        raise Refusal(status, reason, message)


def name_in_duckdb(*parts):
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)


def storage_of(field):
    if type_of(field) != "NUMERIC":
        return STORAGE[type_of(field)]
    digits = (int(field["precision"]), int(field.get("scale", 0))) if "precision" in field else (38, 9)
    return f"DECIMAL{digits}", pa.decimal128(*digits)


def column_in_duckdb(field):
    required = " NOT NULL" if field.get("mode") == "REQUIRED" else ""
    return f"{name_in_duckdb(field['name'])} {storage_of(field)[0]}{required}"


def fields_of(table):
    return table["schema"]["fields"]


def shape_of(table):
    return [
        (f["name"], type_of(f), f.get("precision"), int(f.get("scale", 0)), f.get("mode", "NULLABLE"))
        for f in fields_of(table)
    ]


def merge_patch(old, changes):
    merged = dict(old)
    for key, value in changes.items():
        merged[key] = merge_patch(merged.get(key, {}), value) if isinstance(value, dict) else value
    return {key: value for key, value in merged.items() if value is not None}


def check_table(table):
    types = {field["name"]: type_of(field) for field in fields_of(table)}
    need(len({name.lower() for name in types}) == len(fields_of(table)), "Duplicate column")
    key = table.get("tableConstraints", {}).get("primaryKey", {}).get("columns", [])
    need(len(key) <= 16 and all(types.get(name) in KEY_TYPES for name in key), "Invalid primary key")
    if "timePartitioning" in table:
        kind = types.get(table["timePartitioning"]["field"])
        need(kind in ("DATE", "DATETIME", "TIMESTAMP"), "Invalid field for time partitioning")
    if "rangePartitioning" in table:
        need(
            types.get(table["rangePartitioning"]["field"]) == "INT64", "Invalid field for range partitioning"
        )
    clustering = table.get("clustering", {}).get("fields", [])
    need(len(clustering) <= 4 and set(clustering) <= types.keys(), "Invalid clustering")
    for key, value in table.get("labels", {}).items():
        need(re.fullmatch(r"[a-z][a-z0-9_-]{0,62}:[a-z0-9_-]{0,63}", f"{key}:{value}"), "Invalid label")


def unescape(quoted):
    def character(match):
        need(match[1] or match[2] in "\\'`", "Illegal escape sequence", reason="invalidQuery")
        return chr(int(match[1], 16)) if match[1] else match[2]

    return re.sub(r"\\(?:x([0-9a-f]{2})|(.))", character, quoted[1:-1])


class Statement:
    """GoogleSQL with each quoted name or string taken out, and #N in its place."""

    def __init__(self, sql):
        self.quoted = QUOTED.findall(sql)
        numbers = itertools.count()
        self.bare = QUOTED.sub(lambda _: f"#{next(numbers)}", sql).strip()
        need(not re.search(r"""['"`;]|--""", self.bare), f"Syntax error in {sql}", reason="invalidQuery")

    def text(self, number):
        return unescape(self.quoted[int(number[1:])])

    def in_duckdb(self, bare):
        def requote(match):
            text = self.text(match[0])
            is_name = self.quoted[int(match[0][1:])][0] == "`"
            return name_in_duckdb(text) if is_name else "'" + text.replace("'", "''") + "'"

        bare = bare.replace("AS TIMESTAMP)", "AS TIMESTAMPTZ)").replace("AS NUMERIC)", "AS DECIMAL(38, 9))")
        return re.sub(r"#\d+", requote, bare)


class Warehouse:
    """One project. A table is named by a (dataset, table) pair."""

    def __init__(self, project):
        self.project = project
        self.datasets, self.tables = {}, {}
        self.clock = itertools.count(int(time.time() * 1000))
        self.db = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
        self.db.execute("SET TimeZone = 'UTC'")

    def dataset(self, name):
        need(name in self.datasets, f"Not found: Dataset {self.project}:{name}", 404, "notFound")
        return self.datasets[name]

    def create_dataset(self, resource):
        name = resource["datasetReference"]["datasetId"]
        need(re.fullmatch(r"\w{1,1024}", name, re.ASCII), f"Invalid dataset ID {name}")
        need(name not in self.datasets, f"Already Exists: Dataset {name}", 409, "duplicate")
        self.db.execute(f"CREATE SCHEMA {name_in_duckdb(name)}")
        self.datasets[name] = {"location": "US", **resource}
        return self.datasets[name]

    def key(self, reference):
        need(reference["projectId"] == self.project, "Access Denied", 403, "accessDenied")
        return reference["datasetId"], reference["tableId"]

    def table(self, key):
        need(key in self.tables, f"Not found: Table {self.project}:{key[0]}.{key[1]}", 404, "notFound")
        (count,) = self.db.execute(f"SELECT COUNT(*) FROM {name_in_duckdb(*key)}").fetchone()
        table = copy.deepcopy(self.tables[key])
        for field in fields_of(table):
            field["type"] = LEGACY_NAMES.get(field["type"], field["type"])
        return {**table, "numRows": str(count)}

    def rows(self, dataset, table):
        """In the order of all the columns."""
        return self.db.execute(f"FROM {name_in_duckdb(dataset, table)} ORDER BY ALL").fetchall()

    def _make_storage(self, key):
        columns = ", ".join(map(column_in_duckdb, fields_of(self.tables[key])))
        self.db.execute(f"CREATE OR REPLACE TABLE {name_in_duckdb(*key)} ({columns})")

    def create_table(self, resource):
        key = self.key(resource["tableReference"])
        location = self.dataset(key[0])["location"]
        need(re.fullmatch(r"[\w -]{1,1024}", key[1]), f"Invalid table ID {key[1]}")
        need(key not in self.tables, f"Already Exists: Table {key[1]}", 409, "duplicate")
        check_table(resource)
        created = str(next(self.clock))
        self.tables[key] = {"type": "TABLE", **resource, "location": location, "creationTime": created}
        self._make_storage(key)
        return self.table(key)

    def patch_table(self, key, changes):
        old = self.table(key)
        new = merge_patch(self.tables[key], changes)
        check_table(new)
        added = fields_of(new)[len(fields_of(old)) :]
        need(shape_of(new)[: len(fields_of(old))] == shape_of(old), "Provided Schema does not match Table")
        need(all(field.get("mode") != "REQUIRED" for field in added), "Cannot add required fields")
        for field in added:
            self.db.execute(f"ALTER TABLE {name_in_duckdb(*key)} ADD COLUMN {column_in_duckdb(field)}")
        self.tables[key] = new
        return self.table(key)

    def delete_table(self, key):
        self.table(key)
        self.db.execute(f"DROP TABLE {name_in_duckdb(*key)}")
        del self.tables[key]

    def load(self, job, files):
        """Appends to a table that exists, as nothing else is asked of it. Returns the row count."""
        key = self.key(job["destinationTable"])
        need(job.get("writeDisposition", "WRITE_APPEND") == "WRITE_APPEND", "The stand-in only appends")
        need("schema" in job, "The stand-in detects no schema")
        need(shape_of(job) == shape_of(self.table(key)), "Provided Schema does not match Table")
        try:
            rows = [row for data in files for row in read_rows(data, job)]
            columns = {field["name"]: self._column(field, rows) for field in fields_of(job)}
        except (BadFile, pa.ArrowException, OverflowError) as problem:
            raise Refusal(400, "invalid", f"Error while reading data: {problem}") from problem
        self.db.from_arrow(pa.table(columns)).query("file", f"INSERT INTO {name_in_duckdb(*key)} FROM file")
        return len(rows)

    @staticmethod
    def _column(field, rows):
        values = [row.get(field["name"]) for row in rows]
        if type_of(field) == "BIGNUMERIC":
            values = [value if value is None else f"{value:f}" for value in values]
        return pa.array(values, storage_of(field)[1])

    def copy(self, job):
        (source_reference,) = job.get("sourceTables") or [job["sourceTable"]]
        source_key, key = self.key(source_reference), self.key(job["destinationTable"])
        source, old = self.table(source_key), self.table(key)
        disposition = job.get("writeDisposition", "WRITE_EMPTY")
        need(all(source.get(part) == old.get(part) for part in LAYOUT), "Incompatible table partitioning")
        need(disposition != "WRITE_EMPTY" or old["numRows"] == "0", "Already Exists", 409, "duplicate")
        if disposition == "WRITE_TRUNCATE":
            brought = {part: source.get(part) for part in ("schema", "tableConstraints", "expirationTime")}
            new = {**self.tables[key], **brought, "labels": None, "description": None}
            self.tables[key] = merge_patch({}, new)
            self._make_storage(key)
        need(shape_of(source) == shape_of(self.tables[key]), "Provided Schema does not match Table")
        self.db.execute(f"INSERT INTO {name_in_duckdb(*key)} FROM {name_in_duckdb(*source_key)}")
        return int(source["numRows"])

    def query(self, sql):
        """Returns the rows of the result."""
        statement = Statement(sql)
        bare = re.sub(
            r"(#\d+)\.INFORMATION_SCHEMA\.COLUMNS",
            lambda m: self._columns(statement.text(m[1])),
            statement.bare,
        )
        try:
            if match := re.fullmatch(r"ALTER TABLE (#\d+)\.(#\d+)\s+(.*)", bare, re.DOTALL):
                self._alter((statement.text(match[1]), statement.text(match[2])), statement, match[3])
                return []
            if match := re.fullmatch(r"ASSERT (.*)\sAS (#\d+)", bare, re.DOTALL):
                (holds,) = self.db.execute(statement.in_duckdb(f"SELECT {match[1]}")).fetchone()
                need(holds, statement.text(match[2]), reason="invalidQuery")
                return []
            return self.db.execute(statement.in_duckdb(bare)).fetchall()
        except duckdb.Error as problem:
            raise Refusal(400, "invalidQuery", str(problem)) from problem

    def _columns(self, dataset):
        rows = [
            {
                "table_name": key[1],
                "column_name": name,
                "data_type": f"{kind}({precision}, {scale})" if precision else kind,
                "is_nullable": "NO" if mode == "REQUIRED" else "YES",
            }
            for key, table in self.tables.items()
            if key[0] == dataset
            for name, kind, precision, scale, mode in shape_of(table)
        ]
        self.db.register("columns_of_dataset", pa.Table.from_pylist(rows))
        return "columns_of_dataset"

    def _alter(self, key, statement, clauses):
        if match := re.fullmatch(r"ADD PRIMARY KEY \((.*)\) NOT ENFORCED", clauses):
            columns = [statement.text(name) for name in match[1].split(", ")]
            self.patch_table(key, {"tableConstraints": {"primaryKey": {"columns": columns}}})
            return
        need(not re.sub(ADD_COLUMN, "", clauses), f"Syntax error in {clauses}", reason="invalidQuery")
        fields = {field["name"]: field for field in fields_of(self.table(key))}
        for name, kind, precision, scale, description in re.findall(ADD_COLUMN, clauses):
            field = {"name": statement.text(name), "type": kind, "mode": "NULLABLE"}
            field |= {"precision": precision, "scale": scale} if precision else {}
            field |= {"description": statement.text(description)} if description else {}
            fields.setdefault(field["name"], field)
        self.patch_table(key, {"schema": {"fields": list(fields.values())}})
