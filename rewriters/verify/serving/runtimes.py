"""The variables for the runtimes that ignore HTTPS_PROXY or the usual files of trusted certificates."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from registry.wire import bundled_wire
from rewriters.verify.serving.addresses import LOOPBACK, Addresses
from rewriters.verify.serving.authority import JAVA_STORE_PASSWORD

_PRELOAD = Path(__file__).with_name("preload")


def runtime_variables(own: Mapping[str, str], ours: Addresses) -> dict[str, str]:
    """Each keeps what the user had put in it."""

    def with_options(name: str, options: str) -> dict[str, str]:
        return {name: f"{own.get(name, '')} {options}".strip()}

    def with_our_folder_first(name: str) -> dict[str, str]:
        return {name: os.pathsep.join(filter(None, [str(_PRELOAD), own.get(name)]))}

    return {
        "MODELBUMP_VERIFY_HOSTS": bundled_wire().host_pattern,
        "MODELBUMP_VERIFY_PORT": str(ours.secure_port),
        **with_our_folder_first("PYTHONPATH"),
        **with_options("NODE_OPTIONS", f"--require {json.dumps(str(_PRELOAD / 'node.cjs'), ensure_ascii=False)}"),
        **with_options("JAVA_TOOL_OPTIONS", _java_options(ours)),
        **with_our_folder_first("RUBYLIB"),
        **with_options("RUBYOPT", "-rmodelbump_verify"),
        # An empty entry stands for PHP's own folder of settings.
        "PHP_INI_SCAN_DIR": f"{own.get('PHP_INI_SCAN_DIR', '')}{os.pathsep}{_PRELOAD}",
    }


def _java_options(ours: Addresses) -> str:
    settings = {
        "https.proxyHost": LOOPBACK,
        "https.proxyPort": ours.proxy_port,
        "javax.net.ssl.trustStore": f'"{ours.java_store}"',
        "javax.net.ssl.trustStoreType": "PKCS12",
        "javax.net.ssl.trustStorePassword": JAVA_STORE_PASSWORD,
    }
    return " ".join(f"-D{name}={value}" for name, value in settings.items())
