"""A certificate authority for one run. Its key is only ever in memory, and only the verified program trusts it."""

import ssl
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import certifi
import trustme
from cryptography import x509
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, Encoding, pkcs12

from registry.wire import bundled_wire

JAVA_STORE_PASSWORD = "changeit"  # Java's usual one: the store holds nothing secret


class Authority:
    def __init__(self) -> None:
        self.asked_for: set[str] = set()  # the hosts that a client began a handshake with
        self._authority = trustme.CA(organization_name="ModelBump", organization_unit_name="One run of verify")
        self._contexts: dict[str, ssl.SSLContext] = {}

    def server_context(self) -> ssl.SSLContext:
        """It shows a certificate for whichever provider's host is asked for, and for no other."""
        context = _new_context()
        context.sni_callback = self._choose
        return context

    def write_trust(self, folder: Path, environment: Mapping[str, str]) -> tuple[Path, Path]:
        """Write a PEM bundle and a store for Java. Each also has all that was trusted before, for the other hosts."""
        certificates = [x509.load_pem_x509_certificate(self._authority.cert_pem.bytes()), *_trusted(environment)]
        bundle, store = folder / "trusted.pem", folder / "trusted.p12"
        bundle.write_bytes(b"".join(one.public_bytes(Encoding.PEM) for one in certificates))
        entries = [pkcs12.PKCS12Certificate(one, b"%d" % index) for index, one in enumerate(certificates)]
        store.write_bytes(
            pkcs12.serialize_java_truststore(entries, BestAvailableEncryption(JAVA_STORE_PASSWORD.encode()))
        )
        return bundle, store

    def _choose(self, connection: ssl.SSLSocket | ssl.SSLObject, host: str | None, _: object) -> int | None:
        if not host or not bundled_wire().is_a_provider(host):
            return ssl.ALERT_DESCRIPTION_UNRECOGNIZED_NAME
        self.asked_for.add(host.lower())
        if host not in self._contexts:
            self._contexts[host] = _new_context()
            self._authority.issue_cert(host).configure_cert(self._contexts[host])
        connection.context = self._contexts[host]
        return None


def _new_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.set_alpn_protocols(["http/1.1", "h2"])
    return context


def _trusted(environment: Mapping[str, str]) -> list[x509.Certificate]:
    certificates, context = [], ssl.create_default_context()
    for file in dict.fromkeys([certifi.where(), *filter(None, map(environment.get, bundled_wire().bundles))]):
        with suppress(OSError):
            context.load_verify_locations(file)
    for written in context.get_ca_certs(binary_form=True):
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):  # a few old roots break today's rules
            certificates.append(x509.load_der_x509_certificate(written))
    return certificates
