"""A real MinIO on loopback, which checks signatures and checksums, and a proxy that adds faults."""

import hashlib
import hmac
import http.client
import itertools
import os
import shutil
import socket
import subprocess
import tempfile
import time
from urllib.parse import quote, unquote, urlencode
from xml.etree import ElementTree

from support.loopback import Reply, Server

KEY_ID = "dump2bq-test"
SECRET = "s3cret/key+for+tests"


def installed():
    return shutil.which("minio") is not None


def s3_error(code, name, headers=None):
    return Reply(code, f"<Error><Code>{name}</Code><Message>{name}</Message></Error>".encode(), headers or {})


def texts(document, name):
    return [element.text for element in ElementTree.fromstring(document).findall(f".//{{*}}{name}")]


def signed_headers(method, host, path, query, body, service):
    moment = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    digest = hashlib.sha256(body).hexdigest()
    headers = {"host": host, "x-amz-content-sha256": digest, "x-amz-date": moment}
    lines = [f"{name}:{value}" for name, value in headers.items()]
    canonical = "\n".join([method, path, query, *lines, "", ";".join(headers), digest])
    scope = f"{moment[:8]}/us-east-1/{service}/aws4_request"
    text = f"AWS4-HMAC-SHA256\n{moment}\n{scope}\n{hashlib.sha256(canonical.encode()).hexdigest()}"
    key = f"AWS4{SECRET}".encode()
    for step in [*scope.split("/"), text]:
        key = hmac.digest(key, step.encode(), "sha256")
    facts = f"Credential={KEY_ID}/{scope}, SignedHeaders={';'.join(headers)}, Signature={key.hex()}"
    return headers | {"Authorization": f"AWS4-HMAC-SHA256 {facts}"}


class MinIO:
    def __enter__(self):
        self.folder = tempfile.TemporaryDirectory(prefix="dump2bq-minio-")
        self.serial = itertools.count()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.host = f"127.0.0.1:{probe.getsockname()[1]}"
        self.url = f"http://{self.host}"
        env = {
            "PATH": os.environ["PATH"],
            "HOME": self.folder.name,
            "MINIO_ROOT_USER": KEY_ID,
            "MINIO_ROOT_PASSWORD": SECRET,
            "MINIO_BROWSER": "off",
            "MINIO_CALLHOME_ENABLE": "off",
            "MINIO_UPDATE": "off",
            "MINIO_CI_CD": "on",  # sets less memory aside
        }
        command = ["minio", "server", "--quiet", "--address", self.host, f"{self.folder.name}/data"]
        self.process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL)
        try:
            self.wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.folder.cleanup()

    def wait_until_ready(self):
        deadline = time.monotonic() + 60
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                return self.call("GET", "/")
            except (OSError, AssertionError):
                time.sleep(0.05)
        raise RuntimeError("MinIO did not start")

    def send(self, method, target, headers, body):
        connection = http.client.HTTPConnection(self.host, timeout=60)
        try:
            connection.request(method, target, body, headers)
            reply = connection.getresponse()
            kept = {
                name: value
                for name, value in reply.getheaders()
                if name not in ("Transfer-Encoding", "Connection")
            }
            return Reply(reply.status, reply.read(), kept)
        finally:
            connection.close()

    def call(self, method, path, query=None, body=b"", service="s3", headers=None):
        path, query = quote(path), urlencode(sorted((query or {}).items()), quote_via=quote)
        headers = signed_headers(method, self.host, path, query, body, service) | (headers or {})
        reply = self.send(method, f"{path}?{query}", headers, body)
        assert reply.status < 300, reply.body
        return reply.body

    def new_bucket(self):
        name = f"bucket-{next(self.serial)}"
        self.call("PUT", f"/{name}")
        return name

    def keys(self, bucket, prefix=""):
        query, found = {"list-type": 2, "prefix": prefix}, []
        while True:
            page = self.call("GET", f"/{bucket}", query)
            found += texts(page, "Key")
            if not (token := texts(page, "NextContinuationToken")):
                return found
            query["continuation-token"] = token[0]

    def temporary_keys(self):
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        reply = self.call(
            "POST", "/", body=b"Action=AssumeRole&Version=2011-06-15", service="sts", headers=form
        )
        return {name: texts(reply, name)[0] for name in ("AccessKeyId", "SecretAccessKey", "SessionToken")}


class S3Proxy(Server):
    """One new bucket, behind a server that logs requests and can misbehave."""

    def __init__(self, minio):
        super().__init__()
        self.minio = minio
        self.bucket = minio.new_bucket()
        self.root = f"s3://{self.bucket}"

    def answer(self, request):
        return self.minio.send(request.method, request.target, dict(request.headers), request.body)

    def attach(self, program):
        program.env |= {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": KEY_ID,
            "AWS_SECRET_ACCESS_KEY": SECRET,
        }

    def put(self, key, data):
        self.minio.call("PUT", f"/{self.bucket}/{key}", body=data)

    def delete(self, key):
        self.minio.call("DELETE", f"/{self.bucket}/{key}")

    def files(self, prefix=""):
        """The bytes of each object under `prefix`, by the rest of its key."""
        keys = self.minio.keys(self.bucket, prefix)
        return {key.removeprefix(prefix): self.minio.call("GET", f"/{self.bucket}/{key}") for key in keys}

    def unfinished_uploads(self):
        keys = {unquote(request.path).split("/", 2)[2] for request in self.seen(r"^POST .*\?uploads")}
        pages = (self.minio.call("GET", f"/{self.bucket}", {"uploads": "", "prefix": key}) for key in keys)
        return [upload for page in pages for upload in texts(page, "UploadId")]
