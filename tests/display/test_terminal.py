import io

from rich.console import Console
from rich.text import Text

from spacy_semtable.display.terminal import print_facts


def test_terminal_gets_coloured_roles_within_its_width(bridge):
    console = Console(file=io.StringIO(), force_terminal=True, color_system="standard", width=60)
    print_facts(bridge, console)
    shown = Text.from_ansi(console.file.getvalue())
    assert max(map(len, shown.plain.splitlines())) <= 60
    assert shown.plain.splitlines()[0] == "Answer: Tartu"
    assert shown.plain.splitlines()[3] == "  The Orla Bridge was designed by Ines Valk."
    assert "[thing designed: The Orla Bridge]" in shown.plain
    styles = [shown.get_style_at_offset(console, shown.plain.index(w)) for w in ("Orla", "Ines")]
    assert [style.color.number for style in styles] == [2, 4]
