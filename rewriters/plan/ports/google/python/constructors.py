"""Port the calls that make a part, a turn or a safety setting."""

from rewriters.languages.nodes import Kind
from rewriters.plan.ports.google import following
from rewriters.plan.ports.google.python.names import Reference
from rewriters.plan.ports.google.python.work import Work


def port_reference(work: Work, reference: Reference) -> bool:
    """Return whether it was such a call. The new ones take only keywords."""
    member = reference.node.within(Kind.MEMBER, "object")
    call = (member or reference.node).within(Kind.CALL, "callee")
    row = work.tables["constructors"].get(f"{reference.name}.{member.name}" if member else reference.name)
    if not call or not row:
        return False
    given = following.arguments(call, list(row["arguments"]))
    work.splicer.replace(member or reference.node, work.type_named(row["new"], call))
    for name, value in given.items():
        if pair := value.within(Kind.PAIR):
            work.splicer.put(pair, pair.start, pair.start + len(name), row["arguments"][name])
        else:
            work.splicer.wrap(value, f"{row['arguments'][name]}=")
    work.constructed.add(call)
    return True
