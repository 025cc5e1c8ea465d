"""Move a call that the installed release lacks to the resource that replaced it, or say that it fails."""

from rewriters.diagnostics import Code
from rewriters.languages.nodes import Kind, Node
from rewriters.manifests import Manifests
from rewriters.plan.draft import Draft, Use
from rewriters.requests.pins import pins_below
from rewriters.requests.request import Request
from rewriters.source import Edit


def settle(draft: Draft, use: Use, request: Request, manifests: Manifests) -> None:
    """A call that later releases lack works only while something holds the package back."""
    package, removed = request.library.package, request.form.removed_in.get(request.library.language)
    if not removed or pins_below(request, package, removed, manifests):
        return
    if edit := _without_the_resource(request, f"This resource is gone from {package} {removed} on."):
        draft.edits.append(edit)
    else:
        draft.report(use, Code.SDK_TOO_NEW, request, package=package, version=removed)


def _without_the_resource(request: Request, why: str) -> Edit | None:
    """Cut the removed resource out of the callee, and its parent too unless an option needs that."""
    form, document = request.form, request.call.document
    resource = _member_among(request.call.get("callee"), form.removed_resources)
    parent = resource.get("object") if resource else None
    if not resource or not parent or parent.kind is not Kind.MEMBER or _imports_its_types(parent, resource):
        return None
    needs_the_parent = request.unseen or any(request.param(name).is_given for name in form.only_on_its_parent)
    kept = parent if needs_the_parent else parent.get("object")
    has_no_brackets = resource.outer == (resource.start, resource.end) and parent.outer == (parent.start, parent.end)
    return document.edit(kept.outer_end, resource.end, "", why) if kept and has_no_brackets else None


def _member_among(callee: Node | None, names: tuple[str, ...]) -> Node | None:
    while callee and callee.kind is Kind.MEMBER:
        if callee.name in names:
            return callee
        callee = callee.get("object")
    return None


def _imports_its_types(parent: Node, resource: Node) -> bool:
    """The resource's modules went with it, so such a file fails before it makes the call."""
    return any(f"{parent.name}.{resource.name}" in one.name for one in resource.document.imports_with(resource.name))
