"""Reads PowerPoint files."""

from ...document.blocks import Document
from .archive import TRUE, Element, attributes, opened, remove
from .converted import convert
from .marks import DOWN, HEADER, SLIDE, UP

_NUMBER = """<p:sp xmlns:p="{p}" xmlns:a="{a}"><p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr/>
<p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr><p:spPr/>
<p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"""
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"


def _mark(root: Element) -> None:
    for name in list(root.iter("{*}cNvPr")):
        if name.get("hidden") in TRUE:
            remove(name.getparent().getparent())
    for style in list(root.iter("{*}rPr")):
        text = style.getparent().find("{*}t")
        if text is not None and style.get("baseline", "0")[0] not in "0-":
            text.text = f"{UP}{text.text or ''}{DOWN}"
    for settings in root.iter("{*}tblPr"):
        text = settings.getparent().find("{*}tr[1]//{*}t")
        if settings.get("firstRow") in TRUE and text is not None:
            text.text = HEADER + (text.text or "")


def read_pptx(data: bytes) -> Document:
    from lxml import etree

    with opened(data) as archive:
        main = archive.main()
        names = archive.related(main, "slide")
        for number, entry in enumerate(archive.xml(main).findall("{*}sldIdLst/{*}sldId"), 1):
            name = next(names[value] for key, value in entry.items() if key.endswith("}id"))
            slide = archive.required(name)
            if attributes(slide).get("show", "1") not in TRUE:
                remove(entry)
                continue
            _mark(slide)
            _mark(archive.xml(archive.part(name, "notesSlide")))
            shape = _NUMBER.format(
                p=etree.QName(slide).namespace, a=_DRAWING, text=f"{SLIDE}{number}"
            )
            slide.find("{*}cSld/{*}spTree").insert(0, etree.fromstring(shape))
        return convert(archive.packed(), "pptx")
