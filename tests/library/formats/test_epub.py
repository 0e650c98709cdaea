"""E-books are read in their reading order."""

import pytest

from spacy_semtable.library.formats.epub import read_epub

PAGE = '<?xml version="1.0"?><html><head><title/><link href="a.css"/></head><body>{}</body></html>'
BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
    "book/a.opf": '<package><item id="2" href="last%20one.xhtml"/><item id="1" href="z.xhtml"/>'
    '<item id="c" href="a.css"/><itemref idref="1"/><itemref idref="2"/></package>',
    "book/a.css": ".old { text-decoration: line-through }",
    "book/z.xhtml": PAGE.format('<h1>Rent</h1><p><s/>It is <i class="old">460</i>640.</p>'),
    "book/last one.xhtml": PAGE.format("<p>The end.</p>"),
}


def test_chapters_follow_the_spine_and_their_stylesheet(zipped, lines):
    found = read_epub(zipped(BOOK))
    assert lines(found) == ["# Rent", "It is 640.", "The end."]
    assert [block.places for block in found.blocks] == [[1], [2], [3]]


def test_a_locked_book_says_so(zipped):
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="book/z.xhtml"/></e>'}
    with pytest.raises(ValueError, match="encrypted"):
        read_epub(zipped(BOOK | lock))
