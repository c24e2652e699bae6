"""Keeps the stand-in honest: Google's own client works against it, and is refused what BigQuery
refuses."""

import io

import pytest

api = pytest.importorskip("google.cloud.bigquery")
exceptions = pytest.importorskip("google.api_core.exceptions")
credentials = pytest.importorskip("google.oauth2.credentials")

SCHEMA = [api.SchemaField("id", "INT64", "REQUIRED"), api.SchemaField("name", "STRING")]


@pytest.fixture
def client(bigquery):
    token = credentials.Credentials(bigquery.new_token()["access_token"])
    client = api.Client("test-project", token, client_options={"api_endpoint": bigquery.url})
    client.create_dataset("shop")
    for name in "ab":
        client.create_table(api.Table(f"test-project.shop.{name}", SCHEMA))
    return client


def upload(client, data, **options):
    settings = api.LoadJobConfig(schema=SCHEMA, **options)
    return client.load_table_from_file(io.BytesIO(data), "shop.a", job_config=settings).result()


def test_the_client_loads_copies_merges_and_reads(client, bigquery):
    assert upload(client, b"1,one\n").output_rows == 1
    client.copy_table("shop.a", "shop.b").result()
    bigquery.put("x.json", b'{"id": 2, "name": "two"}\n')
    settings = api.LoadJobConfig(schema=SCHEMA, source_format="NEWLINE_DELIMITED_JSON")
    client.load_table_from_uri("gs://lake/x.json", "shop.a", job_config=settings).result()
    merge = "MERGE INTO `shop`.`b` t USING `shop`.`a` s ON t.id = s.id"
    client.query(f"{merge} WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.name)").result()
    assert [row[0] for row in client.query("SELECT MAX(name) FROM `shop`.`b`").result()] == ["two"]
    table = client.get_table("shop.b")
    table.labels = {"team": "sales"}
    assert (client.update_table(table, ["labels"]).labels, table.num_rows) == ({"team": "sales"}, 2)
    client.delete_table(table)
    with pytest.raises(exceptions.NotFound):
        client.get_table("shop.b")


@pytest.mark.parametrize("data", [b",one\n", b"x,one\n", b"1\n", b'1,"a\nb"\n', b"1,\0\n"])
def test_a_bad_file_fails_its_job(client, data):
    with pytest.raises(exceptions.BadRequest):
        upload(client, data)
    assert client.get_table("shop.a").num_rows == 0
