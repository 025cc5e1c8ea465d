"""An image's URL to its bytes. Where the URL was only downloaded or uploaded, nothing is left of it."""

import re
from fnmatch import fnmatchcase
from operator import itemgetter

from rewriters.flow.names import scopes
from rewriters.flow.reach import Path
from rewriters.flow.values import ANY, External, is_nothing
from rewriters.languages.document import Family
from rewriters.languages.editing.changes import Remove
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import calls, library_names, patterns, readers, turns
from rewriters.plan.ports.images import uploads
from rewriters.plan.ports.images.downloads import Download
from rewriters.plan.ports.images.ends import End, Ends, is_empty, is_only_tested
from rewriters.plan.ports.images.spelling import Speller
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.plan.ports.readers import Read, Spelling
from rewriters.requests.request import Request

_OLD_KEY, _NEW_KEY = "url", "b64_json"
_REVISED = "revised_prompt"


def port_call(port: Port, request: Request) -> None:
    port.calls.append(request.call)
    _change_request(port, request)
    image = (*calls.reply_root(request), "data", ANY)
    if both := [read for read in readers.reads_of(port, request.call, image) if read.key == _NEW_KEY]:
        raise CannotPortError(both[0].node, f"the code chooses between {_OLD_KEY} and {_NEW_KEY} itself")
    reads = readers.reads_named(port, request.call, image, _OLD_KEY)
    if not reads:
        raise CannotPortError(request, "no code in view reads the URL")
    speller = Speller(port)
    found = [_change_read(port, speller, read) for read in reads]
    ends = {end.url: end for one in found for end in one.for_bytes}
    for place in dict.fromkeys(place for one in found for place in one.logged):
        if not ends and not any(one.need_a_url for one in found):
            raise CannotPortError(place, "the URL is printed or logged, and no link exists to take its place")
        _shorten(port, place)
    for end in ends.values():
        _require_only_images(port, end)
        if end.taker.does == "download":
            Download(port, speller, end).remove()
        elif end.taker.does == "embed":
            uploads.embed(port, speller, end)
        else:
            uploads.upload(speller, end)
    speller.write_the_rest()
    _read_the_prompt_sent(port, request, image)
    port.imports.sort(key=itemgetter(1))


def _change_request(port: Port, request: Request) -> None:
    model, tables = request.read(request.model_entries()), port.facts.tables
    if any(name and not any(fnmatchcase(str(name), one) for one in tables["models"]) for name in model.constants):
        raise CannotPortError(request, "the call also serves a model that may answer with a URL")
    calls.warn_of_other_models(port, request)
    if request.param("output_format").is_given:
        raise CannotPortError(request, "it asks for an image format of its own")
    if entry := calls.own_entry(port, request, "response_format"):
        port.change(entry.node, [Remove(entry.node, port.why)])


def _read_the_prompt_sent(port: Port, request: Request, image: Path) -> None:
    """The new models draw the prompt as it is given, and return no revised one. Other reads are left to the rules."""
    prompt, *others = [entry.value for entry in request.at((*request.root, "prompt"))] or [None]
    if others or not prompt or prompt.kind is not Kind.NAME or len(scopes.bindings_of(prompt)) != 1:
        return
    for read in (one for one in readers.reads_of(port, request.call, image) if one.key == _REVISED):
        node = read.node
        is_beside = node.function_or_file is prompt.function_or_file and node.slot != "target"
        if is_beside and read.spelling is not Spelling.PATTERN and turns.is_plain(node):
            port.put(node, node.start, node.end, prompt.text)


def _change_read(port: Port, speller: Speller, read: Read) -> Ends:
    """Read base64 where that is all that the ends need, and a data URL otherwise."""
    node, ends = read.node, Ends(port)
    if read.spelling is Spelling.PATTERN:
        name = patterns.take_instead(port, node, _NEW_KEY, speller.data_url(_NEW_KEY, node))
        for use in scopes.uses_of(name):
            ends.follow(use)
        return ends
    ends.follow(node)
    key_at = node.text.rindex(_OLD_KEY) if read.spelling is not Spelling.GETTER else _key_of_a_getter(read)
    base64 = node.text[:key_at] + _NEW_KEY + node.text[key_at + len(_OLD_KEY) :]
    urls = {end.url for end in ends.for_bytes}
    if is_only_tested(node) or urls == {node} or (not ends.need_a_url and _rename_variable(port, speller, node, urls)):
        speller.swaps[node] = base64
        speller.plain.add(node)
    elif node.parent and node.parent.form == "interpolated":
        port.put(node, node.outer_start, node.outer_start, port.facts.tables["prefix"])
        speller.swaps[node] = base64
    else:
        speller.swaps[node] = _data_url(speller, read, base64)
    return ends


def _shorten(port: Port, logged: Node) -> None:
    """A data URL would fill the log."""
    length = port.facts.tables["logged_length"]
    may_be_null = any(map(is_nothing, port.analysis.origins.of(logged)))
    if logged.document.family is not Family.PYTHON:
        port.wrap(logged, after=f"?.slice(0, {length})")
    else:
        port.wrap(logged, "str(" * may_be_null, f"{')' * may_be_null}[:{length}]")
    port.warn(logged, port.facts.tables["in_a_log"])


def _key_of_a_getter(read: Read) -> int:
    return read.node.text.index(_OLD_KEY, len(read.node.document.code.slice(read.node.start, read.owner.end)))


def _data_url(speller: Speller, read: Read, base64: str) -> str:
    """Code that is ready for a reply with no image still gets nothing for one."""
    node = read.node
    url = speller.data_url(base64, node)
    if "?." not in node.text or any(one.kind is Kind.CALL for one in node.walk()):
        return url
    return f"{base64} && {url}" if readers.stands_alone(node) else f"({base64} && {url})"


def _rename_variable(port: Port, speller: Speller, read: Node, urls: set[Node]) -> bool:
    """If the URL's whole way is one variable, let that hold base64 under a name that says so."""
    assignment = read.within(Kind.ASSIGN, "value")
    name = assignment.get("target") if assignment and assignment.slot == "body" else None
    if not name or name.kind is not Kind.NAME:
        return False
    uses = scopes.uses_of(name)
    is_alone = all(scopes.bindings_of(use) == [name] and (use in urls or is_only_tested(use)) for use in uses)
    if not is_alone or not set(port.analysis.flow.reach(read).places) <= {read, *uses}:
        return False
    stem = re.sub(r"(?i)_?(?:url|link)$", "", name.name) or "image"
    new_name = stem + ("_base64" if "_" in name.name or read.document.family is Family.PYTHON else "Base64")
    is_declared_here = read.document.family is Family.PYTHON or (assignment and assignment.form == "block")
    if not is_declared_here or library_names.bindings_named(read.document, new_name):
        return False
    speller.swaps |= dict.fromkeys([name, *uses], new_name)
    speller.plain.update(uses)
    return True


def _require_only_images(port: Port, end: End) -> None:
    """Code that decodes its URL would fail on a placeholder's address, or on another service's."""
    for value in port.analysis.origins.of(end.url):
        made = value.calls if isinstance(value, External) else ()
        requests = [call for call in made if port.analysis.recogniser.request(call)]
        if not requests and not (isinstance(value, Node) and is_empty(value)):
            raise CannotPortError(end.url, "the code that takes the URL may also be given other URLs")
        port.partners.update(call for call in requests if call not in port.calls)
