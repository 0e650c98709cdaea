"""Reads e-books."""

from ...document.blocks import Block, Document
from .archive import opened, resolve
from .budget import Budget
from .decoding import decode
from .html import html_blocks


def read_epub(data: bytes) -> Document:
    """Each paragraph or table row counts as a line."""
    blocks, budget = list[Block](), Budget()
    with opened(data) as archive:
        main = archive.xml("META-INF/container.xml").findall(".//{*}rootfile")[0].get("full-path")
        package = archive.xml(main)
        items = {item.get("id"): item for item in package.iter("{*}item")}
        paths = {name: resolve(main, item.get("href")) for name, item in items.items()}
        locked = archive.xml("META-INF/encryption.xml").iter("{*}CipherReference")
        chapters = [paths[each.get("idref")] for each in package.iter("{*}itemref")]
        if {resolve("", each.get("URI", "")) for each in locked} & set(chapters):
            raise ValueError("it is encrypted")
        sheets = {
            path.rpartition("/")[2]: decode(archive.read(path))
            for path in paths.values()
            if path.endswith(".css") and path in archive.names
        }
        for path in dict.fromkeys(chapters):
            page = decode(archive.read(path))
            blocks += html_blocks(
                page, [css for name, css in sheets.items() if name in page], budget
            )
    return Document([block._replace(places=[line]) for line, block in enumerate(blocks, 1)])
