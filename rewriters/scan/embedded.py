"""The role of an ID that is only part of a string: a sentence, a command line, a request or a config file."""

import re

from registry.patterns import lazy_pattern
from registry.platforms import words_of
from rewriters.diagnostics import Code, report
from rewriters.flow.names import calls, text_bodies
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.recognise import Recogniser
from rewriters.results import Role
from rewriters.scan import naming, not_sent
from rewriters.scan.long_text import LongText
from rewriters.scan.sighting import Sighting, Verdict, follow

_FOR_PEOPLE: Verdict = (Role.PROSE, "in text for people")
_SCRIPT_LANGUAGES = ("shell", "powershell", "batch", "text")
_LINE_REACH = 300

_COMPARED_BEFORE = lazy_pattern(r"""(?:[=!]=\s*["']|\^\(?)\Z""")
_SETTING_BEFORE = lazy_pattern(
    r"""(?P<flag>(?<![\w-])--?)?(?P<name>(?<![\w.])[A-Za-z_][\w.-]*+)["']?\s*(?P<sign>[=:]|\s)\s*["']?\Z"""
)
_FIELD_BEFORE = lazy_pattern(r"""(?:(?:[{,]|\A)\s*|\n\s*(?=["']))(["']?)(?P<name>[\w-]+)\1\s*:\s*["'][\w/.:-]*\Z""")
_LIST_BEFORE = lazy_pattern(r"""(?P<name>(?<![\w-])[\w-]++)["']?\s*[=:]\s*\[(?:\s*["'][^"'\n]*["']\s*,)*\s*["']\Z""")
_CONFIG_BEFORE = lazy_pattern(
    r"""\s*(?:- |export |set |ENV )?(?:(?P<name>[\w.-]+)\s*=|(?![A-Z][a-z]*:)(?P<key>[\w.-]+): )"""
    r"""\s*["']?(?:\$\{[\w.]+:-?)?"""
)
_CONFIG_AFTER = lazy_pattern(r"""\}?["']?,?\s*(?:[#;].*)?""")
_SECTION = lazy_pattern(r"(?m)^\s*(?:\[+([\w.-]+)\]+|([\w.-]+):)[ \t]*$")
_DEFAULT_BEFORE = lazy_pattern(r"""(?:\|\||\?\?|\|\s*default\(|(?:getenv|environ\.get)\(["']\w+["'],)\s*["']\Z""")
_NAME = lazy_pattern(r"\w+")
_NEAREST_NAMES = 5
_SEARCH_BEFORE = lazy_pattern(r"\b(?:[ef]?grep|rg)\s[^|;&]*\Z|\b(?:sed|perl)\s.*?\bs([/|#])(?:(?!\1).)*\Z")
_ENTRY = rb"""(?:[\[{,.\n]|- )[ \t\0"']{0,80}+%s(?![\w.-])"""
_PLACEHOLDER_BEFORE = lazy_pattern(r"\$\{(?P<name>[\w.-]+):[-=]?\Z")
_COLUMN_BEFORE = lazy_pattern(
    r"""(?:(?:[(,]|\bCOLUMN|\bADD)\s*(?!COLUMN)["`]?(?P<name>\w+)["`]?\s+(?:[\w ]|\(\d+\))*DEFAULT\s*\(?)'\Z""", re.I
)
_TABLE_DEFINITION = lazy_pattern(r"(?i)\b(?:CREATE|ALTER)\s+TABLE\b")
_WHERE_BEFORE = lazy_pattern(r"""\b(?:WHERE|AND|OR)\s+[\w."`]+\s*(?:[!<]?[=>]|LIKE|IN\s*\([^()]*)\s*'\Z""")
_REPLY_FIELD = lazy_pattern(rb"""["'](?:choices|usage|finish_reason|stop_reason|system_fingerprint)["']\0*\s*:""")
_WORD_BEFORE = lazy_pattern(r"(?<![\w-])[A-Za-z]+,? \Z")
_REMARK = lazy_pattern(r"\s*(?:#|//)")
_ECHO = lazy_pattern(r"\s*@?(?:echo|printf)\b")
_KEPT_OUTPUT = lazy_pattern(r"\||>(?!>?\s*(?:&2|\W*GITHUB_STEP_SUMMARY))")
_API_PATH = lazy_pattern(r":[a-z]+(?:[A-Z]|$)|/(?:invoke|converse|chat/|completions|embeddings)")
_NAME_LIST = lazy_pattern(r"[\w./:@-]+(?:\s*[,;|]\s*[\w./:@-]+)+")

# A text under one of these names is shown to people or given to a model, even if it is all JSON or YAML.
_SHOWN_NAME = lazy_pattern(
    r"desc\w*|help|docs?|usage|epilog|examples?|samples?|snippets?|placeholder|hints?|tooltip|notes?|comments?|error"
)
# One under these is a sentence, unless it has the form of a request or of config.
_TEXT_NAME = lazy_pattern(
    r"(?:prompt|message|instruction|question|answer|label)s?|text|summary|content|title|body|system|backstory|goal|msg"
)
_SHOWING_CALL = lazy_pattern(
    r"(?i)(?:^|\.)(?:e?print(?:ln|f)?|puts|echo|secho|exit|panic|fatal\w*|alert|markdown|code|\w*(?:error|errorf|exception|warning)"
    r"|log|debug|info|warn|console\.write\w*|std(?:out|err)\.write)!?$"
)
_RUNNING_CALL = lazy_pattern(r"(?i)system|popen|run|call|check_\w+|getoutput|(?:shell_)?exec\w*|spawn\w*|sh|command|\$")
_COMMAND_WORDS = frozenset(["cmd", "command", "args", "argv"])


def is_api_url(sighting: Sighting) -> bool:
    after = sighting.document.code.slice(sighting.end, sighting.end + 30)
    is_api_host = (
        sighting.written.platform not in (None, "gateway", "openrouter") and "/docs" not in sighting.written.prefix
    )
    return bool(_API_PATH.match(after)) or (is_api_host and sighting.node.inner[1] <= sighting.outer[1] + 1)


def judge(sighting: Sighting, recogniser: Recogniser) -> Verdict:
    place = _Place(sighting)
    if place.is_a_remark() or place.is_shown():
        return _FOR_PEOPLE
    if verdict := _in_a_body(place, recogniser):
        return verdict
    if _NAME_LIST.fullmatch(sighting.node.name) and any(map(naming.names_a_model, place.names)):
        sighting.names = place.names
        if any(map(naming.is_offered, place.names)):
            return Role.CATALOG, "in a list of choices"
        follow(sighting, recogniser)
        return Role.USE, f"one of the models in {place.names[0]}"
    if verdict := _in_an_expression(place, recogniser):
        return verdict
    if verdict := _in_an_object(place, recogniser) or _in_config(place, recogniser) or _in_sql(place, recogniser):
        return verdict
    if place.is_script and place.has_a_sentences_name:
        return _FOR_PEOPLE
    if verdict := _in_a_command(place, recogniser):
        return verdict
    if place.has_spaces or sighting.node.within(Kind.TEMPLATE) or sighting.written.is_url:
        return _FOR_PEOPLE
    return Role.MENTION, "part of a longer name"


class _Place:
    """Where an ID stands in its text, and where that text stands in its file."""

    def __init__(self, sighting: Sighting) -> None:
        node, document = sighting.node, sighting.document
        self.sighting = sighting
        self.text = LongText.around(node)
        self.before = self.text.before(sighting.outer[0], _LINE_REACH)
        self.line_before = self.before.rpartition("\n")[2]
        self.line_after = self.text.after(sighting.outer[1], _LINE_REACH).partition("\n")[0]
        self.names = naming.own_names(node)
        self.has_spaces = bool(re.search(r"\s", node.name))
        is_shell_line = document.host is not None and node.name.startswith("!")  # in a notebook
        self.is_script = document.family is Family.DATA or document.language in _SCRIPT_LANGUAGES or is_shell_line

    @property
    def call(self) -> Node | None:
        """The call that is given the text, or some tidied form of it."""
        node = naming.expression_around(self.text.whole)
        return (node.within(Kind.PAIR, "value") or node).within(Kind.CALL, "arg")

    @property
    def has_a_sentences_name(self) -> bool:
        return bool(self.names) and any(map(_TEXT_NAME.fullmatch, words_of(self.names[0])[-1:]))

    def is_a_remark(self) -> bool:
        """Whether its line is a comment, or is printed to a terminal."""
        is_printed = _ECHO.match(self.line_before) and not _KEPT_OUTPUT.search(self.line_after)
        return bool(_REMARK.match(self.line_before) or is_printed)

    def is_shown(self) -> bool:
        if self.names and any(map(_SHOWN_NAME.fullmatch, words_of(self.names[0])[-1:] + self._leading_word())):
            return True
        call, parent = self.call, self.text.whole.parent
        if parent and parent.kind is Kind.OTHER and parent.name == "jsx_element":
            return True
        if not call or self.is_script or calls.keyword(call, "file"):  # a script's reader knows what it prints
            return False
        return bool(_SHOWING_CALL.search(calls.dotted(call.get("callee"))))

    def _leading_word(self) -> list[str]:
        """`EXAMPLE_CONFIG` is an example, but `error_body` and `docs_request` are not for people."""
        return [word for word in words_of(self.names[0])[:1] if word in ("example", "usage", "help")]

    def is_sought(self) -> bool:
        """Whether it is the old side of a change to some file, which must go on naming the old model."""
        own_words = words_of(self.names[0]) if self.names else []
        if not_sent.is_replaced(self.text.whole) or not not_sent.OLD_WORDS.isdisjoint(own_words[:1]):
            return True
        call = self.call
        command = calls.dotted(call.get("callee")) if call and self.is_script else ""
        return bool(_SEARCH_BEFORE.search(f"{command} {self.line_before}"))

    def other_entry(self) -> int | None:
        """Where the same text has this ID as a key or in a list. The code that reads it may match the two."""
        sighting = self.sighting
        entry = re.compile(_ENTRY % re.escape(sighting.written.text.encode()))
        return next((end for _, end in self.text.search(entry) if end != sighting.end), None)

    def is_run(self) -> bool:
        call = self.call
        is_named_so = any(not _COMMAND_WORDS.isdisjoint(words_of(name)) for name in self.names[:1])
        return is_named_so or (call is not None and bool(_RUNNING_CALL.fullmatch(calls.method_name(call))))


def _in_a_body(place: _Place, recogniser: Recogniser) -> Verdict | None:
    """The model of a request that is JSON text is a value like any other."""
    sighting = place.sighting
    body = (
        text_bodies.body_at(sighting.document, sighting.start) if text_bodies.may_hold_a_body(sighting.node) else None
    )
    tests = (one.parent for one in text_bodies.tested_models(body) if one.parent) if body else ()
    if name := next((one for test in tests for one in test.children if one.inner == sighting.outer), None):
        sighting.node = name
        return Role.CONDITION, "compared or matched"
    model = text_bodies.model_of(body) if body else None
    if not body or not model or model.inner != sighting.outer or place.is_sought() or not recogniser.request(body):
        return None
    sighting.node, sighting.names = model, ["model"]
    follow(sighting, recogniser)
    return Role.USE, f"reaches the request at {body.place}"


def _in_an_expression(place: _Place, recogniser: Recogniser) -> Verdict | None:
    """n8n begins an expression with `=`. In any template or script, a default follows `||` or a variable's name."""
    if not place.is_script and not place.text.is_an_object():
        return None
    if place.before == "=" and not place.line_after:
        names = place.names
    elif default := _DEFAULT_BEFORE.search(place.line_before):
        names = [*_NAME.findall(place.line_before, 0, default.end())[-_NEAREST_NAMES:], *place.names[:1]]
    else:
        return None
    name = next(filter(naming.names_a_model, names), None)
    if not name or (place.before != "=" and place.has_a_sentences_name and not place.text.is_an_object()):
        return None
    return _use(place, name, recogniser, is_request=place.text.is_an_object())


def _in_an_object(place: _Place, recogniser: Recogniser) -> Verdict | None:
    """JSON, or an object as JavaScript and jq write it."""
    sighting, text = place.sighting, place.text
    field = _FIELD_BEFORE.search(place.before) or _LIST_BEFORE.search(place.before)
    if not field or not naming.names_a_model(field["name"]):
        return None
    if not text.is_an_object() and not text.has_http_command_before(sighting.start):
        return None
    if text.search(_REPLY_FIELD) and '"messages"' not in text.after(text.whole.start):
        return Role.MENTION, "in a recorded reply"
    if field.re is _LIST_BEFORE and naming.is_offered(field["name"]):
        return Role.CATALOG, "in a list of choices"
    return _use(place, field["name"], recogniser, is_request=True)


def _in_config(place: _Place, recogniser: Recogniser) -> Verdict | None:
    """A line of TOML, INI, YAML or an env file, or a placeholder's default."""
    placeholder = _PLACEHOLDER_BEFORE.search(place.before)
    if placeholder and place.line_after == "}" and placeholder[0] == place.before:
        return _use(place, placeholder["name"], recogniser)
    if listed := _LIST_BEFORE.search(place.before):
        name = listed["name"]
    elif (line := _CONFIG_BEFORE.fullmatch(place.line_before)) and _CONFIG_AFTER.fullmatch(place.line_after):
        name = line["name"] or line["key"]
    else:
        return None
    if name in ("name", "id", "default"):
        sections = _SECTION.findall(place.before)
        name = "".join(sections[-1]) if sections else ""
    if not naming.names_a_model(name) or not place.text.is_config_at(place.sighting.start):
        return None
    if listed and not naming.is_tried_in_turn(name):
        return Role.CATALOG, "in a list of models"
    return _use(place, name, recogniser)


def _in_sql(place: _Place, recogniser: Recogniser) -> Verdict | None:
    if _WHERE_BEFORE.search(place.before):
        return Role.MENTION, "in a query"
    column = _COLUMN_BEFORE.search(place.before) if place.before.endswith("'") else None
    if column and naming.names_a_model(column["name"]):
        is_sql = _TABLE_DEFINITION.search(place.text.before(place.sighting.start))
        return _use(place, column["name"], recogniser) if is_sql else None
    return None


def _in_a_command(place: _Place, recogniser: Recogniser) -> Verdict | None:
    """A flag, a variable or a URL in a command line or a script, or one `name=value` with no words around it."""
    sighting, before = place.sighting, place.line_before
    if place.is_script and _COMPARED_BEFORE.search(before):
        return Role.CONDITION, "compared or matched"
    setting = _SETTING_BEFORE.search(before)
    name = setting["name"] if setting and (setting["flag"] or setting["sign"] in "=:") else ""
    if setting and setting["sign"] == ":" and _WORD_BEFORE.search(before, 0, setting.start()):
        name = ""  # "the default model: ..." is a sentence
    name = sighting.written.variable or name
    is_http = place.text.has_http_command_before(sighting.start)
    is_command = place.is_script or is_http or (place.is_run() and not (setting and setting["sign"] == ":"))
    is_bare = not place.has_spaces and not re.search(r"\s", place.before)
    if naming.names_a_model(name) and (is_command or is_bare):
        is_request = bool(_FIELD_BEFORE.search(place.before)) or "curl" in sighting.node.name
        return _use(place, name, recogniser, is_request)
    if (place.is_script or is_http) and sighting.written.is_url and is_api_url(sighting):
        return _use(place, name, recogniser, is_request=is_http or "curl" in sighting.node.name)
    return None


def _use(place: _Place, name: str, recogniser: Recogniser, is_request: bool = False) -> Verdict:
    sighting = place.sighting
    if place.is_sought():
        return Role.CONDITION, "in a text that is searched for or replaced"
    sighting.names, sighting.text = [name], place.text
    if (other := place.other_entry()) is not None:
        sighting.diagnostics.append(report(Code.LEFT_BEHIND, sighting.document.location(other)))
    if is_request and sighting.document.family is not Family.OTHER_CODE:  # there, the whole file is searched by name
        sighting.diagnostics.append(report(Code.REQUEST_IN_TEXT, sighting))
    elif not place.has_spaces:
        follow(sighting, recogniser)
    return Role.USE, f"the setting {name}, inside a longer text" if name else "in a URL"
