"""XMI to `Document`. It needs no type system: layers are known by their names and shapes."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from lxml import etree

from temporal_sp.document.records import Document
from temporal_sp.formats.labels import label_named
from temporal_sp.formats.source import File
from temporal_sp.formats.standoff import EVENT, Arc, Span, Standoff, kind_of, to_document
from temporal_sp.formats.timeml.tree import Element, parse_xml
from temporal_sp.formats.xmi.offsets import Offsets
from temporal_sp.runtime.errors import InputError

_ID = "{http://www.omg.org/XMI}id"
_PLACE = {"sofa", "begin", "end"}
# The tool's own bookkeeping, which no annotator made.
_MACHINERY = re.compile(r"/uima/|/api/(metadata|segmentation)/|/clarin/|/inception/")
_TEMPORAL = re.compile(r"tlink|timexlink|temporal|temprel", re.IGNORECASE)
_ENDS = (("Governor", "Dependent"), ("arg1", "arg2"))
_LABELS = ("label", "reltype", "relation", "relationtype", "category", "type", "value")


def read_xmi(file: File) -> Document:
    root = parse_xml(file.data(), file.name, file.options.encoding)
    sofas = [element for element in root.iterchildren("{*}Sofa") if "sofaString" in element.attrib]
    if not sofas:
        raise InputError(f"{file.name}: not UIMA XMI: there is no Sofa with a text; export it as UIMA CAS XMI")
    sofa = next((sofa for sofa in sofas if sofa.get("sofaID") == "_InitialView"), sofas[0])
    return to_document(_Cas(root, sofa, file).standoff(), file)


def _type(element: Element) -> str:
    return etree.QName(element).localname


class _Cas:
    def __init__(self, root: Element, sofa: Element, file: File) -> None:
        self.file, self.sofa = file, sofa.get(_ID)
        self.elements = {element.get(_ID, ""): element for element in root.iterchildren(etree.Element)}
        self.found = Standoff(PurePath(file.name).stem, sofa.get("sofaString", ""))
        self.offsets = Offsets(self.found.text)
        self.has_events = any(kind_of(layer) == EVENT for layer in set(map(_type, self.elements.values())))

    def standoff(self) -> Standoff:
        for key, element in self.elements.items():
            if "sofa" in element.attrib and _MACHINERY.search(element.tag):
                continue
            features = {name: value for name, value in element.items() if name not in _PLACE and name != _ID}
            if element.get("sofa", self.sofa) != self.sofa:
                self.found.unread["annotations of other views"] += 1
            elif ends := next((ends for ends in _ENDS if set(ends) <= features.keys()), None):
                source, target = (self._argument(features.pop(end)) for end in ends)
                self._relation(_type(element), source, target, features)
            elif _type(element).upper() == "METADATA":
                self.found.id = features.pop("docName", "") or self.found.id
                self.found.date = features.pop("docTime", "")
                self.found.unread["fields of METADATA"] += sum(map(bool, features.values()))
            elif "sofa" in element.attrib:
                self._span(key, element, features)
        return self.found

    def _argument(self, key: str) -> str:
        """cTAKES puts a RelationArgument between a relation and its span."""
        return self.elements[key].get("argument", key) if key in self.elements else key

    def _relation(self, layer: str, source: str, target: str, features: dict[str, str]) -> None:
        given = {name.lower(): value for name, value in features.items()}
        known = [value for value in given.values() if value and label_named(value, self.file.options.scheme)]
        label = next((given[name] for name in _LABELS if name in given), next(iter(known or given.values()), ""))
        if _TEMPORAL.search(layer) or label in known or layer.upper() == "RELATION":
            self.found.arcs.append(Arc(source, target, label, {"confidence": given.get("confidence", "")}))
        else:
            self.found.unread[f"relations of the layer {layer}"] += 1

    def _span(self, key: str, element: Element, features: dict[str, str]) -> None:
        try:
            start, end = (self.offsets.characters(int(element.get(name, 0))) for name in ("begin", "end"))
        except ValueError as error:
            raise InputError(f"{self.file.name}:{element.sourceline}: begin and end must be whole numbers") from error
        for name in list(features):
            slots = list(self._slots(features[name]))
            for role, target in slots:
                if _TEMPORAL.search(name) or (role and label_named(role, self.file.options.scheme)):
                    self.found.arcs.append(Arc(key, target, role))
                else:
                    self.found.unread[f"links of the feature {name}"] += 1
            if slots:
                del features[name]
        layer = _type(element)
        # One layer may hold both, and tell them apart by a feature.
        telling = [name for name, value in features.items() if kind_of(value)]
        if telling and not self.has_events and not kind_of(layer):
            layer = features.pop(telling[0])
        if features.get("functionInDocument") in ("CREATION_TIME", "NONE"):
            layer = "DOCTIME" if features.pop("functionInDocument") == "CREATION_TIME" else layer
        self.found.spans.append(Span(key, layer, start, end, features))

    def _slots(self, value: str) -> Iterator[tuple[str, str]]:
        """The roles and targets of a link feature. Its value lists their ids, or names an array that does."""
        keys = self.elements[value].get("elements", value) if value in self.elements else value
        for slot in (self.elements.get(key) for key in keys.split()):
            if slot is not None and "target" in slot.attrib and "sofa" not in slot.attrib:
                yield slot.get("role", ""), slot.get("target", "")
