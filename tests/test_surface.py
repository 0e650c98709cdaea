"""The public surface, which surface.txt lists.

A line changes or goes only where users gain. CHANGELOG.md then quotes it, with the upgrade step.
"""

import dataclasses
import importlib
import inspect
import json
import typing
from configparser import ConfigParser
from pathlib import Path

import spacy
import typer
from spacy.tokens import Doc, Span, Token
from spacy.tokens.underscore import Underscore

from spacy_semtable import cli
from spacy_semtable.tables.extension import SentenceTables

HERE = Path(__file__).parent
ADAPTERS = ("langchain", "llama_index", "haystack")
MODULES = ("", ".srl", *(f".integrations.{name}" for name in ADAPTERS))


def entry_points():
    setup = ConfigParser()
    setup.read(HERE.parent / "setup.cfg")
    for group, lines in setup["options.entry_points"].items():
        for line in lines.strip().splitlines():
            yield group, *line.split(" = ")


def signature(function):
    """Without types or private parameters."""
    parameters = inspect.signature(function).parameters.values()
    shown = [p.replace(annotation=p.empty) for p in parameters if not p.name.startswith("_")]
    return str(inspect.Signature([p for p in shown if p.name != "self"]))


def members(name, cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("spacy_semtable")]
    fields = {field for base in own for field in inspect.get_annotations(base)}
    fields &= set(getattr(cls, "model_fields", fields))
    for field in sorted(fields) if not dataclasses.is_dataclass(cls) else ():
        yield f"{name}.{field} = {cls.model_fields[field].default!r}"
    found = {member: value for base in own for member, value in vars(base).items()}
    for member in sorted(found.keys() - fields):
        if not member.startswith(("_", "model_")):
            value = getattr(cls, member)
            called = inspect.isfunction(value) or inspect.ismethod(value)
            yield f"{name}.{member}{signature(value) if called else ''}"


def exports():
    for module in map(importlib.import_module, (f"spacy_semtable{name}" for name in MODULES)):
        for export in module.__all__:
            name, value = f"{module.__name__}.{export}", getattr(module, export)
            if not callable(value):
                yield f"{name} = {' '.join(value)}"
            elif hasattr(value, "model_fields"):
                yield name
            else:
                yield name + signature(value.__init__ if inspect.isclass(value) else value)
            if inspect.isclass(value):
                yield from members(name, value)
    yield from members("doc._.role_tables[p][i]", SentenceTables)


def registered():
    nlp = spacy.blank("en")
    for group, name, _ in entry_points():
        if group == "spacy_factories":
            meta = nlp.get_factory_meta(name)
            yield from (f"{name}: {k} = {json.dumps(v)}" for k, v in meta.default_config.items())
            yield from (f"{name} scores {score}" for score in meta.default_score_weights)
        elif group.startswith("spacy_"):
            registry = group.removeprefix("spacy_")
            yield f"@{registry} {name}{signature(spacy.registry.get(registry, name))}"


def extensions():
    for cls in (Doc, Span, Token):
        owner = cls.__name__.lower()
        for name, (*_, getter, setter) in sorted(
            getattr(Underscore, f"{owner}_extensions").items()
        ):
            if getter and getter.__module__.startswith("spacy_semtable"):
                yield f"{owner}._.{name}" + " (assignable)" * bool(setter)


def choices_of(hint):
    if typing.get_origin(hint) is typing.Literal:
        return typing.get_args(hint)
    return [choice for inner in typing.get_args(hint) for choice in choices_of(inner)]


def commands():
    for name, command in typer.main.get_command(cli._app).commands.items():
        hints = typing.get_type_hints(inspect.unwrap(command.callback))
        given = [p.name.upper() for p in command.params if p.param_type_name == "argument"]
        yield f"semtable {name} {' '.join(given)}"
        for option in command.params:
            if option.param_type_name == "option":
                choices = "|".join(choices_of(hints[option.name]))
                yield f"semtable {name} {' '.join([*option.opts, choices])}".strip()


def surface():
    return [*exports(), *registered(), *extensions(), *commands()]


def test_the_surface_is_as_listed():
    assert surface() == (HERE / "surface.txt").read_text("utf-8").splitlines()


def test_every_registered_function_is_an_entry_point():
    spacy.blank("en")
    listed = {(group, name): target for group, name, target in entry_points()}
    found = {
        (f"spacy_{registry}", name): f"{function.__module__}:{function.__name__}"
        for registry in ("architectures", "batchers", "callbacks", "misc", "readers", "scorers")
        for name, function in getattr(spacy.registry, registry).get_all().items()
        if name.startswith("semtable")
    }
    skipped = ("console_scripts", "spacy_factories")
    assert found == {key: target for key, target in listed.items() if key[0] not in skipped}
