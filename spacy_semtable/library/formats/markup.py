"""Reads HTML, and Word and reStructuredText by way of HTML."""

import html
import io
import re
import zipfile

from ...text import limits
from .source import Source, traced, unchanged

# What `--html` wrote would answer its own question, if it were read as a document.
OWN_PAGE = '<meta name="generator" content="spacy-semtable">'
_INLINE = "a b strong i em u s code tt kbd samp var mark small sub cite abbr ins blockquote".split()
_FURNITURE = [
    *"nav footer del .sidebar .sphinxsidebar .breadcrumb .breadcrumbs".split(),
    *".navbar .headerlink .footer #footer .skip-link .cookie-banner #cookie-banner".split(),
    *(f"[role={role}]" for role in ("navigation", "banner", "contentinfo", "search")),
]
_NOT_TEXT = re.compile(r"(?is)<(script|style|nav|title)\b.*?(?:</\1>|\Z)|<[a-z/!][^<>]*>")
_WORD_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Heading 1'] => h2:fresh
p[style-name='Heading 2'] => h3:fresh
p[style-name='Heading 3'] => h4:fresh
p[style-name='Heading 4'] => h5:fresh
p[style-name^='toc '] => !
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='Code'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
"""
_RST = {
    "report_level": 5, "halt_level": 5, "file_insertion_enabled": False, "raw_enabled": False,
    "doctitle_xform": False, "docinfo_xform": False, "syntax_highlight": "none",
    "_disable_config": True, "warning_stream": False, "toc_backlinks": False,
}  # fmt: skip


def _markdown(page: str) -> str:
    from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

    options = ConversionOptions(
        preprocessing=PreprocessingOptions(remove_forms=False),  # some sites are one big form
        strip_tags=_INLINE,
        exclude_selectors=_FURNITURE,
        extract_metadata=False,
        skip_images=True,
        compact_tables=True,
    )
    return convert(page, options).content or ""


def _visible(page: str) -> str:
    """Without its tags, but with every line break."""
    return html.unescape(_NOT_TEXT.sub(lambda tag: " " + "\n" * tag[0].count("\n"), page))


def read_html(page: str) -> Source:
    if OWN_PAGE in page[:500]:
        return unchanged("")
    return traced(_markdown(page), _visible(page))


def read_docx(data: bytes) -> Source:
    """A Word file records no pages or lines, so each paragraph or table row counts as a line."""
    import mammoth

    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("it is encrypted, or in Word's old format")
    size = sum(
        each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist() if _xml(each)
    )
    limits.check("its unpacked text", size, limits.UNPACKED_BYTES, "bytes")
    page = mammoth.convert_to_html(
        io.BytesIO(data),
        style_map=_WORD_STYLES,
        convert_image=lambda image: [],
        include_embedded_style_map=False,
    ).value
    rows = re.sub(r"</(?:p|h\d|li|pre|tr)>(?!</t[dh]>)", "\\g<0>\n", page)
    return traced(_markdown(page), _visible(rows))


def _xml(member: zipfile.ZipInfo) -> bool:
    return not member.filename.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".emf", ".tiff"))


def read_rst(text: str) -> Source:
    from docutils import core, nodes

    tree = core.publish_doctree(_plain_sphinx(text), settings_overrides=_RST)
    for node in [*tree.findall(nodes.comment), *tree.findall(nodes.topic)]:
        if isinstance(node, nodes.comment) or "contents" in node["classes"]:
            node.parent.remove(node)
    page = core.publish_from_doctree(tree, writer="html5", settings_overrides=_RST).decode()
    return traced(_markdown(page), text)


def _plain_sphinx(text: str) -> str:
    """Docutils drops the directives and roles that only Sphinx knows, with all that they hold."""
    from docutils.parsers.rst.languages import en

    def directive(match: re.Match[str]) -> str:
        known = match[2] in en.directives
        return match[0] if known else f"{match[1]}{match[3] or match[2]}\n"

    text = re.sub(r"(?m)^( *+)\.\. ([\w:-]{1,40})::(?: ++(.*))?$", directive, text)
    return re.sub(r"(?<![\w:]):[\w:-]{1,40}:`~?([^`<]{1,200}?)(?: ?<[^`]*>)?`", r"\1", text)
