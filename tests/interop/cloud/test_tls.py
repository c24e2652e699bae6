"""https:// is verified."""

import datetime
import ipaddress
import ssl

import pytest
from support.loopback import Reply, Server
from support.payloads import ONE_PART, assert_arrives, dump_of

x509 = pytest.importorskip("cryptography.x509")
DUMP = dump_of(ONE_PART)


def secure_server(program, answer=lambda request: Reply(200, DUMP), address="127.0.0.1"):
    """Its certificate, made out to `address`, is in the file "authority.pem"."""
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    pem = serialization.Encoding.PEM
    certificate = builder.add_extension(names, False).sign(key, hashes.SHA256()).public_bytes(pem)
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(program.write("authority.pem", certificate), program.write("key.pem", secret))
    return Server(answer, tls)


def test_an_unknown_authority_is_refused_until_it_is_named(program):
    with secure_server(program) as server:
        assert "SSL_CERT_FILE" in program.refuse(server.url, status=3)
        assert server.requests == []
        program.env["SSL_CERT_FILE"] = "authority.pem"
        assert program.convert(server.url).tables == ["t"]


def test_another_hosts_certificate_is_refused(program):
    program.env["SSL_CERT_FILE"] = "authority.pem"
    with secure_server(program, address="127.0.0.2") as server:
        assert "certificate" in program.refuse(server.url, status=3)
        assert server.requests == []


def test_a_redirect_out_of_tls_is_refused(program):
    program.env["SSL_CERT_FILE"] = "authority.pem"
    with Server(lambda request: Reply(200, DUMP)) as plain:
        with secure_server(program, lambda request: Reply(302, headers={"Location": plain.url})) as server:
            assert "refused a redirect" in program.refuse(server.url, status=3)
        assert plain.requests == []


def test_awss_own_bundle(program, s3):
    with secure_server(program, s3.answer) as server:
        program.env |= {"AWS_ENDPOINT_URL": server.url, "AWS_CA_BUNDLE": "authority.pem"}
        assert_arrives(program, s3, DUMP)
