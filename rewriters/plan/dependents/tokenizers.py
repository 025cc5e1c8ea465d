"""Tokenizer look-ups that share the value, and do not know the new model."""

import re

from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Rank, report
from rewriters.flow.names import calls
from rewriters.languages.choose import writer_of
from rewriters.languages.document import Family
from rewriters.languages.editing.changes import Add, Change, Remove, Rename
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft, Use
from rewriters.requests.branches import Branches
from rewriters.requests.models import values_of
from rewriters.requests.pins import pins_holding


def name_encodings(draft: Draft, use: Use, analysis: Analysis) -> None:
    profile = analysis.rulebook.profile(use.names[1])
    for arrival in use.sighting.destinations.lookups:
        call, callee = arrival.call, arrival.call.get("callee")
        if not profile or not profile.tokenizer or not callee:
            continue
        is_direct = calls.method_name(call) in analysis.libraries.tokenizer_calls
        if is_direct and _is_caught(call):
            draft.report(use, Code.TOKENIZER_FALLBACK, call)
        elif is_direct and callee.kind is Kind.MEMBER and call.document.family is Family.PYTHON:
            why = f"tiktoken does not know {use.names[1]}, so the encoding is named directly."
            changes: list[Change] = [Rename(callee, "get_encoding", why), Add(call, profile.tokenizer, why)]
            changes += [Remove(argument, why) for argument in call.all("arg")]
            draft.write(use, writer_of(call.document).change_items(changes))
            draft.report(use, Code.TOKEN_COUNT_APPROXIMATE, call, encoding=profile.tokenizer)
            served = values_of(call.all("arg")[0].get("value") or call.all("arg")[0], analysis.recogniser)
            if served.is_open or set(served.literals) - {one.sighting.node for one in draft.uses}:
                draft.report(use, Code.TOKENIZER_SHARED, call, encoding=profile.tokenizer)
        elif is_direct and _is_fatal(call, use, analysis):
            if not _is_avoided(call, use, analysis) and not _give_a_stand_in(draft, use, call, analysis):
                draft.add(use, [report(Code.TOKENIZER_UNKNOWN, call, rank=Rank.BLOCKER, encoding=profile.tokenizer)])
        else:
            draft.report(use, Code.TOKENIZER_UNKNOWN, call, encoding=profile.tokenizer)


def _is_fatal(call: Node, use: Use, analysis: Analysis) -> bool:
    """Whether the release in use is not known to have the model, and the code gives up on its error."""
    closed = analysis.libraries.closed_tokenizers.get(call.document.ecosystem)
    if not closed or not re.match(rb"\s*(?:\?|\.unwrap\(|\.expect\()", call.document.code.utf8[call.end :]):
        return False
    is_old = pins_holding(call, closed["package"], closed["release"], analysis.manifests)
    return bool(is_old) or not use.names[1].startswith(closed["prefix"])


def _is_avoided(call: Node, use: Use, analysis: Analysis) -> bool:
    old, new = use.whole_texts
    return Branches(analysis.origins, calls.positional(call)[0], new, old, use.joined).is_avoided(call)


def _give_a_stand_in(draft: Draft, use: Use, call: Node, analysis: Analysis) -> bool:
    """Have each new model that gets here looked up as one that the tokenizer knows. False if that cannot be written."""
    from rewriters.languages.writers import rust  # most scans have no use for it

    closed = analysis.libraries.closed_tokenizers[call.document.ecosystem]
    if pins_holding(call, closed["package"], closed["stand_in_since"], analysis.manifests):
        return False
    arriving = (one for one in draft.uses if any(each.call is call for each in one.sighting.destinations.lookups))
    unknown = sorted({one.whole_texts[1] for one in arriving if _is_fatal(call, one, analysis)})
    why = f"{closed['package']} fails for a model that it does not know, so {closed['stand_in']} stands in."
    edits = rust.stand_in(calls.positional(call)[0], unknown, closed["stand_in"], why)
    if edits:
        draft.edits += edits
        draft.report(use, Code.TOKENIZER_STAND_IN, call, package=closed["package"], stand_in=closed["stand_in"])
    return bool(edits)


def _is_caught(call: Node) -> bool:
    attempt = next((node for node in call.ancestors() if node.name == "try_statement"), None)
    handlers = [one for one in attempt.children if one.name in ("except_clause", "catch_clause")] if attempt else []
    is_tried = attempt is not None and attempt.children[0].contains(call)
    return is_tried and any(
        re.match(r"catch|except\s*:|except[^:]*(?:KeyError|Exception)", one.text) and "raise" not in one.text
        for one in handlers
    )
