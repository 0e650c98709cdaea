"""Converts PropBank's frame files to each roleset's name and roles."""

from xml.etree import ElementTree

from .archives import Files
from .skeleton import Record


def _label(role: ElementTree.Element) -> str:
    number = role.get("n", "").upper()
    return f"ARGM-{role.get('f', '').upper()}" if number == "M" else f"ARG{number}"


def convert_rolesets(files: Files) -> dict[str, Record]:
    rolesets = {}
    for name in sorted(name for name in files if name.startswith("frames/")):
        try:
            root = ElementTree.fromstring(files[name])
        except ElementTree.ParseError as error:
            raise ValueError(f"{name} is not XML ({error}). Use propbank-frames v3.1.") from None
        for roleset in root.iterfind(".//roleset[@id]"):
            roles = {_label(role): role.get("descr", "") for role in roleset.iterfind("roles/role")}
            rolesets[roleset.attrib["id"]] = {"name": roleset.get("name", ""), "roles": roles}
    return dict(sorted(rolesets.items()))
