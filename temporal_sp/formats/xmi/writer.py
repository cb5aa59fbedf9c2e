"""`Document` to XMI with the layers of E3C, and the type system from which INCEpTION makes those layers."""

from collections import defaultdict

from lxml import etree

from temporal_sp.document.records import Document
from temporal_sp.formats.inventory import MARK, Inventory
from temporal_sp.formats.markup import child, serialised
from temporal_sp.formats.standoff import CREATION_TIME, EVENT, TIMEX, from_document
from temporal_sp.formats.timeml.tree import Element
from temporal_sp.formats.xmi.offsets import Offsets

_NAMESPACES = {
    "xmi": "http://www.omg.org/XMI",
    "cas": "http:///uima/cas.ecore",
    "custom": "http:///webanno/custom.ecore",
}
_XMI, _CAS, _CUSTOM = (f"{{{namespace}}}" for namespace in _NAMESPACES.values())
_SPECIFIER = "http://uima.apache.org/resourceSpecifier"
_STRING, _ANNOTATION = "uima.cas.String", "uima.tcas.Annotation"
# Each layer's link feature, and the type of its slots.
_SLOTS = {EVENT: ("TLINK", "EVENTTLINKLink"), TIMEX: ("timexLink", "TIMEX3TimexLinkLink")}
_SOFA, _METADATA = "1", "2"


def files(document: Document, name: str) -> dict[str, bytes]:
    found = from_document(document, date_line=False)
    offsets, root = Offsets(found.text), etree.Element(f"{_XMI}XMI", {f"{_XMI}version": "2.0"}, _NAMESPACES)

    def add(tag: str, key: str, **features: str) -> None:
        child(root, tag, **{f"{_XMI}id": key}, **features)

    keys = {span.key: str(number) for number, span in enumerate(found.spans, 3)}
    layers = {span.key: EVENT if span.type == EVENT else TIMEX for span in found.spans}
    arcs = {str(number): arc for number, arc in enumerate(found.arcs, 3 + len(keys))}
    owned = defaultdict(list)
    for key, arc in arcs.items():
        owned[arc.source].append(key)

    add(f"{_CAS}NULL", "0")
    date = {"docTime": document.dct.value} if document.dct else {}
    add(f"{_CUSTOM}METADATA", _METADATA, sofa=_SOFA, begin="0", end="0", docName=document.id, **date)
    for span in found.spans:
        features = {"begin": str(offsets.units(span.start)), "end": str(offsets.units(span.end)), **span.features}
        features |= {"functionInDocument": "CREATION_TIME"} if span.type == CREATION_TIME else {}
        features |= {_SLOTS[layers[span.key]][0]: " ".join(owned[span.key])}
        add(_CUSTOM + layers[span.key], keys[span.key], sofa=_SOFA, **features)
    for key, arc in arcs.items():
        add(_CUSTOM + _SLOTS[layers[arc.source]][1], key, role=arc.label, target=keys[arc.target])
    add(f"{_CAS}Sofa", _SOFA, sofaNum="1", sofaID="_InitialView", mimeType="text", sofaString=found.text)
    child(root, f"{_CAS}View", sofa=_SOFA, members=" ".join([_METADATA, *keys.values()]))
    return {f"{name}.xmi": serialised(root)}


def configuration(inventory: Inventory) -> dict[str, bytes]:
    root = etree.Element(f"{{{_SPECIFIER}}}typeSystemDescription", nsmap={None: _SPECIFIER})
    types = _part(root, "types")
    _type(types, "METADATA", _ANNOTATION, {"docName": _STRING, "docTime": _STRING})
    for layer, (slots, link) in _SLOTS.items():
        names = [name for name, _ in inventory.features(layer)] + ["functionInDocument"] * (layer == TIMEX)
        features = _type(types, layer, _ANNOTATION, dict.fromkeys(names, _STRING))
        feature = _feature(features, slots, "uima.cas.FSArray", f"Roles: {', '.join(inventory.labels)}")
        _part(feature, "elementType", f"webanno.custom.{link}")
        _part(feature, "multipleReferencesAllowed", "false")
        _type(types, link, "uima.cas.TOP", {"role": _STRING, "target": _ANNOTATION})
    return {"TypeSystem.xml": serialised(root, MARK)}


def _part(parent: Element, name: str, text: str | None = None) -> Element:
    return child(parent, f"{{{_SPECIFIER}}}{name}", text)


def _type(types: Element, name: str, supertype: str, ranges: dict[str, str]) -> Element:
    """The element that holds its features."""
    description = _part(types, "typeDescription")
    for part, text in (("name", f"webanno.custom.{name}"), ("description", None), ("supertypeName", supertype)):
        _part(description, part, text)
    features = _part(description, "features")
    for feature, range_name in ranges.items():
        _feature(features, feature, range_name)
    return features


def _feature(features: Element, name: str, range_name: str, about: str | None = None) -> Element:
    description = _part(features, "featureDescription")
    for part, text in (("name", name), ("description", about), ("rangeTypeName", range_name)):
        _part(description, part, text)
    return description
