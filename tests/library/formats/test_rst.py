"""reStructuredText loses nothing to Sphinx's directives, and includes no file."""

import textwrap

from spacy_semtable.library.formats.rst import read_rst


def read(text):
    return read_rst(textwrap.dedent(text).encode())


def placed(text):
    return [(block.places[0], block.text or list(block.cells)) for block in read(text).blocks]


def test_directives_of_sphinx_keep_their_content_and_lines():
    text = """\
    Setup
    =====

    .. code-block:: console
       :caption: Terminal
       :linenos:

       larkd --port 7100

    .. tabs::

       .. tab:: Linux

          Use :ref:`the package <apt>` and :func:`~lark.run`.

    .. versionadded:: 2.1
       The port can be set.

    .. py:function:: run(*args, **options)
       :noindex:

       Starts it.

       :param port: Where it listens.

    .. option:: --quiet

       Says less.

    .. note:: It needs
       a key.

    .. code:: python

       run()

    Done.
    """
    assert placed(text) == [
        (1, "Setup"),
        (4, "Terminal"),
        (8, "larkd --port 7100"),
        (12, "Linux"),
        (14, "Use the package and lark.run."),
        (16, "Added in version 2.1"),
        (17, "The port can be set."),
        (19, "run(*args, **options)"),
        (22, "Starts it."),
        (24, "param port: Where it listens."),
        (26, "--quiet"),
        (28, "Says less."),
        (30, "It needs\na key."),
        (35, "run()"),
        (37, "Done."),
    ]


def test_a_description_lies_inside_what_it_describes():
    blocks = read(".. function:: run()\n\n   Starts it.\n\nDone.").blocks
    assert [(b.kind, b.level) for b in blocks] == [("item", 0), ("paragraph", 1), ("paragraph", 0)]


def test_rows_have_their_own_lines():
    text = """\
    .. list-table:: Plans
       :header-rows: 1

       * - Plan
         - Use
       * - Solo
         - Home

    +------+------+
    | Room | Rate |
    +======+======+
    | Twin | 55   |
    +------+      +
    | Loft |      |
    +------+------+

    .. csv-table::
       :header: Town, Shops

       Ely, 2
       Hull, 3
    """
    assert placed(text) == [
        (1, "Plans"),
        (4, ["Plan", "Use"]),
        (6, ["Solo", "Home"]),
        (10, ["Room", "Rate"]),
        (12, ["Twin", "55"]),
        (14, ["Loft", "55"]),
        (18, ["Town", "Shops"]),
        (20, ["Ely", "2"]),
        (21, ["Hull", "3"]),
    ]


def test_inline_markup_lists_and_footnotes(lines):
    text = """\
    .. |name| replace:: Lark
    .. A comment.

    |name| costs 500 [#]_ for 10\\ :sup:`4` `calls <https://example.org>`_:

    (a) by day

        - or :del:`never` later

    .. [#] Before tax.
    """
    assert lines(read(text)) == [
        "Lark costs 500 [1] for 10⁴ calls:",
        "footnote1: Before tax.",
        "(a) by day",
        "  - or  later",
    ]


def test_no_other_file_is_included(tmp_path, lines):
    (path := tmp_path / "other.txt").write_text("Secret")
    text = f".. include:: {path}\n\n.. literalinclude:: {path}\n\n.. raw:: html\n   :file: {path}\n"
    assert lines(read(f"{text}\n.. csv-table::\n   :file: {path}\n\nOwn.")) == ["Own."]


def test_long_lines_and_deep_nesting_lose_nothing():
    assert placed("word " * 9000 + "\n\nAfter.")[1] == (3, "After.")
    deep = "".join(f"{'  ' * i}- Level {i}.\n\n" for i in range(300))
    text = " ".join(block.text for block in read(deep + "After.").blocks)
    assert text.count("Level") == 300 and text.endswith("After.")
