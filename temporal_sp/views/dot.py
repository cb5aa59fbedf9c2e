"""A document's reduced graph for Graphviz: the links that the others do not imply."""

from temporal_sp.document.network import link_graph
from temporal_sp.document.records import Document, Event
from temporal_sp.graph.relations import Relation
from temporal_sp.reasoning.arrangement import caveats
from temporal_sp.reasoning.checking import contradiction_report
from temporal_sp.reasoning.reduction import essential_links
from temporal_sp.reasoning.wording import offset_words, one_line, status_words, words

# Turned round, so that no arrow leads to an entity that starts earlier.
_BACKWARDS = {Relation.AFTER, Relation.IAFTER, Relation.IS_INCLUDED, Relation.ENDS, Relation.STARTS_AFTER}
_SEQUENCES = {Relation.BEFORE, Relation.IBEFORE, Relation.STARTS_BEFORE}


def write_dot(document: Document) -> bytes:
    """A contradictory graph cannot be reduced: it keeps all its definite links, with a shortest cycle in red."""
    graph = link_graph(document)
    report = contradiction_report(document, graph)
    kept = essential_links(graph) if report.consistent else set(graph.owner[graph.owner >= 0].tolist())
    notes = caveats(document) + ["The links in red cannot all be true."] * (not report.consistent)
    lines = [
        f"graph [rankdir=LR, labelloc=t, fontname=Helvetica, label={_quoted(document.id, *notes)}]",
        "node [shape=box, fontname=Helvetica]",
        "edge [fontname=Helvetica, fontsize=10]",
    ]
    for number, node in enumerate(document.nodes):
        details, style = (
            (_details(node), "rounded") if isinstance(node, Event) else ([f"{node.id} {node.value}"], "filled")
        )
        lines.append(f"n{number} [label={_quoted(words(document, node), *details)}, style={style}]")
    cycle = {step.link for step in report.cycle}
    for link in (document.links[position] for position in sorted(kept)):
        source, target, relation = link.edge
        if isinstance(relation, Relation) and relation in _BACKWARDS:
            source, target, relation = target, source, relation.converse
        label = relation.lower() + ("" if link.confidence is None else f" {link.confidence:.0%}")
        style = "" if relation in _SEQUENCES else ", style=dashed"
        style += ", color=red, fontcolor=red, penwidth=2" if link in cycle else ""
        lines.append(f"n{document.numbers[source]} -> n{document.numbers[target]} [label={_quoted(label)}{style}]")
    return ("digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n").encode()


def _details(event: Event) -> list[str]:
    when = f"{event.when} ({event.when_basis})" if event.when_basis else event.when
    return list(filter(None, (event.id, when, offset_words(event), status_words(event))))


def _quoted(*lines: str) -> str:
    """Graphviz reads backslash codes and HTML entities even inside quotes."""
    escaped = (one_line(line).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'
