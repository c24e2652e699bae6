"""A `bq` command that works on the BigQuery stand-in. It knows only the flags that the tests need,
and was written from Google's reference, not checked against the real command."""

import argparse
import fnmatch
import json
import os
import sys
import time
from pathlib import Path

from support.google_standin import PROJECT
from support.loopback import Reply, Server
from support.warehouse import Refusal, need

# It passes its arguments and input to the test's process, which is quicker than importing DuckDB.
COMMAND = """#!{python} -IS
import _socket, os, sys
body = b"\\0".join([sys.stdin.buffer.read() if "query" in sys.argv else b"", *map(os.fsencode, sys.argv[1:])])
link = _socket.socket()
link.connect(("127.0.0.1", {port}))
link.sendall(b"POST / HTTP/1.0\\r\\nContent-Length: %d\\r\\n\\r\\n%b" % (len(body), body))
head, _, text = b"".join(iter(lambda: link.recv(65536), b"")).partition(b"\\r\\n\\r\\n")
failed = not head.startswith(b"HTTP/1.1 200")
os.write(1 + failed, text)
os._exit(failed)
"""
# A flag that ends with = takes a value, and one that ends with + may repeat.
GLOBAL_FLAGS = "--headless --quiet --project_id= --location= --format= --job_id="
FLAGS = {
    "show": "-j --dataset",
    "wait": "",
    "ls": "--transfer_run",
    "rm": "-f --table --transfer_config",
    "cp": "-a -f",
    "query": "--nouse_legacy_sql",
    "update": "--set_label+ --clear_label+ --description= --expiration=",
    "load": "--source_format= --schema= --decimal_target_types+ --use_avro_logical_types "
    "--skip_leading_rows= --allow_quoted_newlines --preserve_ascii_control_characters",
    "mk": "--dataset --table --schema= --description= --expiration= --time_partitioning_type= "
    "--time_partitioning_field= --range_partitioning= --clustering_fields= --transfer_config --transfer_run "
    "--data_source= --display_name= --no_auto_scheduling --target_dataset= --flagfile= --run_time=",
}


def make_parser():
    def add_flags(parser, flags):
        for flag in flags.split():
            action = {"=": "store", "+": "append"}.get(flag[-1], "store_true")
            parser.add_argument(flag.rstrip("=+"), action=action)

    parser = argparse.ArgumentParser(allow_abbrev=False, exit_on_error=False)
    add_flags(parser, GLOBAL_FLAGS)
    commands = parser.add_subparsers(dest="command")
    for name, flags in FLAGS.items():
        command = commands.add_parser(name, allow_abbrev=False, exit_on_error=False)
        add_flags(command, flags)
        command.add_argument("operands", nargs="*")
    return parser


def key_of(name):
    return tuple(name.split("."))


def reference(name):
    return dict(zip(("projectId", "datasetId", "tableId"), (PROJECT, *key_of(name)), strict=True))


def given(**members):
    return {name: value for name, value in members.items() if value is not None}


def expiry(seconds):
    return str(int(time.time() + int(seconds)) * 1000) if int(seconds or 0) else None


class FakeBq(Server):
    """Puts itself on the program's PATH."""

    def __init__(self, bigquery, program):
        super().__init__()
        self.bigquery, self.warehouse, self.folder = bigquery, bigquery.warehouse, program.folder
        self.parser = make_parser()
        self.s3 = {}  # URL -> bytes
        self.transfers = {}
        self.commands = []
        self.fails = lambda arguments: False
        path = program.write("bin/bq", COMMAND.format(python=sys.executable, port=self.listener.server_port))
        path.chmod(0o755)
        program.env["PATH"] = f"{path.parent}{os.pathsep}{program.env['PATH']}"

    def answer(self, request):
        statement, *arguments = request.body.decode().split("\0")
        self.commands.append(arguments)
        flags, unknown = self.parser.parse_known_args(arguments)
        assert not unknown and flags.project_id in (None, PROJECT)
        flags.statement = statement
        try:
            need(not self.fails(arguments), "injected failure")
            result = getattr(self, flags.command)(flags, *flags.operands)
        except Refusal as refused:
            return Reply(400, f"BigQuery error: {refused}\n".encode())
        return Reply(200, f"{json.dumps(result, separators=(',', ':'))}\n".encode() if result else b"")

    def run_job(self, flags, configuration, upload=None):
        resource = {"jobReference": given(jobId=flags.job_id), "configuration": configuration}
        job = self.bigquery.advance(self.bigquery.insert_job(resource, upload))
        need(not job.failure, str(job.resource["status"].get("errors")))

    def show(self, flags, name):
        if flags.j:
            return self.bigquery.find_job(name, flags.location).resource
        return self.warehouse.dataset(name) if flags.dataset else self.warehouse.table(key_of(name))

    def wait(self, flags, name):
        need(not self.bigquery.advance(self.bigquery.find_job(name, flags.location)).failure, "job failed")

    def ls(self, flags, name):
        return self.transfers[name]["runs"]

    def rm(self, flags, name):
        assert flags.f
        if flags.transfer_config:
            del self.transfers[name]
        elif key_of(name) in self.warehouse.tables:
            self.warehouse.delete_table(key_of(name))

    def cp(self, flags, source, target):
        assert flags.a != flags.f
        tables = {"sourceTable": reference(source), "destinationTable": reference(target)}
        disposition = "WRITE_APPEND" if flags.a else "WRITE_TRUNCATE"
        self.run_job(flags, {"copy": {**tables, "writeDisposition": disposition}})

    def query(self, flags):
        self.run_job(flags, {"query": {"query": flags.statement, "useLegacySql": not flags.nouse_legacy_sql}})

    def update(self, flags, name):
        labels = dict(label.split(":") for label in flags.set_label or [])
        cleared = dict.fromkeys(flags.clear_label or [])
        changes = given(labels=labels | cleared, description=flags.description)
        changes |= {"expirationTime": expiry(flags.expiration)} if flags.expiration else {}
        self.warehouse.patch_table(key_of(name), changes)

    def schema(self, flags):
        return {"fields": json.loads(Path(flags.schema).read_text())}

    def load(self, flags, name, source):
        in_bucket = source.startswith("gs://")
        load = given(
            destinationTable=reference(name),
            schema=self.schema(flags),
            sourceUris=source.split(",") if in_bucket else None,
            sourceFormat=flags.source_format,
            decimalTargetTypes=flags.decimal_target_types,
            useAvroLogicalTypes=flags.use_avro_logical_types,
            skipLeadingRows=flags.skip_leading_rows,
            allowQuotedNewlines=flags.allow_quoted_newlines,
            preserveAsciiControlCharacters=flags.preserve_ascii_control_characters,
        )
        self.run_job(flags, {"load": load}, None if in_bucket else (self.folder / source).read_bytes())

    def mk(self, flags, name=None):
        if flags.transfer_config:
            return self.make_transfer(flags)
        if flags.transfer_run:
            return self.run_transfer(self.transfers[name])
        if flags.dataset:
            dataset = given(datasetReference={"datasetId": name}, location=flags.location)
            return self.warehouse.create_dataset(dataset) and None
        table = given(
            tableReference=reference(name),
            schema=self.schema(flags),
            description=flags.description,
            expirationTime=expiry(flags.expiration),
            clustering=flags.clustering_fields and {"fields": flags.clustering_fields.split(",")},
        )
        if flags.time_partitioning_field:
            table["timePartitioning"] = {
                "type": flags.time_partitioning_type,
                "field": flags.time_partitioning_field,
            }
        if flags.range_partitioning:
            field, start, end, interval = flags.range_partitioning.split(",")
            table["rangePartitioning"] = {
                "field": field,
                "range": given(start=start, end=end, interval=interval),
            }
        return self.warehouse.create_table(table) and None

    def make_transfer(self, flags):
        assert flags.data_source == "amazon_s3" and flags.no_auto_scheduling
        parameters = json.loads(Path(flags.flagfile).read_text().removeprefix("--params="))
        assert parameters["access_key_id"] and parameters["secret_access_key"]
        name = f"projects/1/locations/us/transferConfigs/{len(self.commands)}"
        self.transfers[name] = {**parameters, "dataset": flags.target_dataset}
        return f"Transfer configuration '{name}' successfully created."

    def run_transfer(self, transfer):
        table = f"{transfer['dataset']}.{transfer['destination_table_name_template']}"
        load = {
            "destinationTable": reference(table),
            "schema": self.bigquery.table(table)["schema"],
            "sourceFormat": transfer["file_format"].replace("JSON", "NEWLINE_DELIMITED_JSON"),
            "decimalTargetTypes": transfer.get("decimal_target_types", "").split(","),
            "skipLeadingRows": transfer.get("skip_leading_rows", 0),
            "allowQuotedNewlines": transfer.get("allow_quoted_newlines") == "true",
        }
        self.warehouse.load(load, [self.s3[url] for url in fnmatch.filter(self.s3, transfer["data_path"])])
        transfer["runs"] = [{"state": "SUCCEEDED"}]
