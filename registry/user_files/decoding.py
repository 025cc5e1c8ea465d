"""Turn the bytes of a file that a person saved into text. Every such file comes through here."""

import codecs
import math
from typing import NamedTuple

from charset_normalizer import from_bytes

# Among the library's hundred encodings, a file that is nearly all ASCII is a toss-up. Latin-1 takes any bytes.
_CANDIDATES = ["ascii", "utf_8", "utf_16", "utf_32", "cp932", "cp949", "cp950", "gb18030", "cp1252", "latin_1"]
# These write each ASCII letter with a NUL. Offered for any bytes, they win on a short line such as `*.log`.
_UNMARKED = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]


class Decoded(NamedTuple):
    text: str  # without its byte-order mark
    encoding: str  # the codec that writes `text` back
    mark: bytes = b""


def decode(data: bytes) -> Decoded:
    """The library's defaults suit prose. On source code they misread emoji as Cyrillic, and Shift-JIS as Baltic."""
    match = from_bytes(
        data,
        cp_isolation=_CANDIDATES + (_UNMARKED if b"\0" in data else []),
        # An encoding must fit every byte, but only short samples are weighed, which keeps a large scan fast.
        steps=5,
        chunk_size=128,
        threshold=math.inf,  # code is never too untidy to be text
        language_threshold=1.0,  # keywords are English in any encoding, so a tie goes to the multi-byte one
        preemptive_behaviour=False,  # `encoding="latin-1"` in code is about some other file
    )[0]
    encoding = codecs.lookup(match.encoding).name.replace("ascii", "utf-8")  # an edit may add any letter
    if encoding in ("utf-16", "utf-32"):  # these two would write in this machine's byte order
        encoding += "-le" if data.startswith(codecs.BOM_LE) else "-be"
    return Decoded(str(match), encoding, "\ufeff".encode(encoding) if match.bom else b"")
