"""Each of the paper's experiments with its claims, and our own."""

from collections.abc import Callable

from ...paper.tables import TABLES
from .plan import MAIN, Claim, Experiment, Plan, Row
from .report import published
from .runs import Run, Setting

# BERT reads no frames. To give both models the same questions, neither's are limited by verbs.
BESIDE_BERT = Setting(MAIN.s)
_BERT_SIZES = 2
_FEATURES = {"L": "local", "G": "global", "A": "raw"}


def _features(name: str) -> list[str]:
    return [feature for letter, feature in _FEATURES.items() if letter in name]


def _beside_bert(plan: Plan, size: int | None, suffix: str, with_bert: bool = True) -> list[Row]:
    paper = published.CNN if size is None else published.BY_SIZE.get(size)
    rows = [Row(f"CNN{suffix}", plan.cnn(BESIDE_BERT, size), paper, MAIN)]
    if plan.bert and with_bert:
        run = Run("bert", BESIDE_BERT, plan.bert, size=size)
        rows.append(Row(f"BERT{suffix}", [run], None if size else published.BERT, MAIN))
    return rows


def _bert_note(plan: Plan) -> str:
    if not plan.bert:
        return "BERT is left out, since `vars.paper_bert` is none."
    return (
        f"BERT is `{plan.bert['encoder']}`, with one seed. Both models train on the same "
        f"questions ({BESIDE_BERT}, any number of verbs), and are scored on {MAIN}."
    )


def table1(plan: Plan) -> Experiment:
    rows = [
        Row(str(Setting(s, v)), plan.cnn(Setting(s, v)), paper)
        for (s, v), paper in published.BY_LIMITS.items()
    ]
    short, long, few = map(str, (Setting(5, 4), MAIN, Setting(10, 3)))
    claims = [
        Claim("F1 falls as articles grow", short, long),
        Claim("EM falls as articles grow", short, long, "em"),
        Claim("Accuracy changes little as articles grow", short, long, "accuracy", close=True),
        Claim("The limit on verbs changes little", few, long, close=True),
    ]
    note = "Each row trains on, and scores, only the questions within its limits."
    return Experiment("Table 1: limits on sentences and verbs", note, rows, claims)


def table2(plan: Plan) -> Experiment:
    runs, repeats = plan.cnn(), dict(enumerate(published.REPEATS))
    rows = [Row(f"Seed {run.seed}", [run], repeats.get(run.seed)) for run in runs]
    chosen, half = "Chosen threshold", "Threshold 0.5"
    rows += [Row(chosen, runs, published.CNN), Row(half, runs, threshold=0.5)]
    claims = [
        Claim("The model reaches the paper's F1", chosen, None, close=True),
        Claim("F1 and EM pull apart: F1 is higher at one threshold", chosen, half),
        Claim("F1 and EM pull apart: EM is higher at the other", half, chosen, "em"),
    ]
    return Experiment("Table 2: seeds", f"{MAIN}. The last two rows take all seeds.", rows, claims)


def table3(plan: Plan) -> Experiment:
    note = (
        f"{_bert_note(plan)} The paper also quotes HotpotQA's baseline (F1 66.7) and SAE-large "
        "(87.4). Those choose among ten passages, so they are not comparable with these rows."
    )
    claims = [Claim("BERT is ahead of the CNN", "BERT", "CNN")]
    return Experiment("Table 3: the CNN and BERT", note, _beside_bert(plan, None, ""), claims)


def table4(plan: Plan) -> Experiment:
    rows, claims = [], []
    for i, size in enumerate(plan.sizes):
        rows += _beside_bert(plan, size, f", {size:,}", i < _BERT_SIZES)
        if i < _BERT_SIZES:
            cnn, bert, few = f"CNN, {size:,}", f"BERT, {size:,}", f"With {size:,} questions"
            claims += [
                Claim(f"{few}, F1 is stable", cnn, "CNN, all", close=True),
                Claim(f"{few}, accuracy is lower", "CNN, all", cnn, "accuracy"),
                Claim(f"{few}, the CNN has an edge", cnn, bert),
            ]
    rows += _beside_bert(plan, None, ", all")
    return Experiment("Table 4: little training data", _bert_note(plan), rows, claims)


def table5(plan: Plan) -> Experiment:
    small = Setting(5, 3, exact=True)
    rows = [
        Row(f"{setting}: {name}", plan.cnn(setting, features=_features(name)), paper)
        for (s, name), paper in published.BY_FEATURES.items()
        for setting in [small if s == small.s else MAIN]
    ]
    claims = [Claim("On the small set, local beats global", f"{small}: L", f"{small}: G")]
    claims += [
        Claim(f"On the {size} set, both beat {_FEATURES[x]}", f"{setting}: L+G", f"{setting}: {x}")
        for size, setting in (("small", small), ("large", MAIN))
        for x in "LG"
    ]
    note = "L is the local filter and G the global one."
    return Experiment("Table 5: local and global features", note, rows, claims)


def figure14(plan: Plan) -> Experiment:
    setting, recipe = Setting(5, 3), plan.recipe | {"by_epoch": True}
    rows = [
        Row(name, plan.cnn(setting, recipe=recipe, features=_features(name)))
        for name in ("L+G", "L", "G", "A", "A+L", "A+G", "A+L+G")
    ]
    claims = [
        Claim("Both filters beat the local one", "L+G", "L"),
        Claim("Both filters beat the global one", "L+G", "G"),
        Claim("Local and global are alike", "L", "G", close=True),
        Claim("Raw cells alone do poorly", "L+G", "A"),
        *(Claim(f"Adding raw cells harms {x}", x, f"A+{x}") for x in ("L", "G", "L+G")),
    ]
    note = f"{setting}. A is the raw cells. The rows are the last epoch's."
    return Experiment("Figure 14: features by epoch", note, rows, claims, against_first=True)


def figure1(plan: Plan) -> Experiment:
    return Experiment("Figure 1: one question explained", "", [Row("CNN", plan.cnn()[:1])])


def ours(plan: Plan) -> Experiment:
    rows = [Row("CNN", plan.cnn())]
    rows += [
        Row(f"Without {name}", plan.cnn(tables=[other for other in TABLES if other != name]))
        for name in TABLES
    ]
    note = f"{MAIN}. The lexical model has its shipped weights, and also reads titles."
    if plan.entities:
        rows.append(Row("Entities", plan.cnn(matcher={"@misc": "semtable.EntityMatcher.v1"})))
    else:
        note += " Matching on entities is left out, since `vars.ner` is not set."
    rows += [
        Row("Roles merged", plan.cnn(roles=False)),
        Row("First sentence", [Run("first_sentence", MAIN)]),
        Row("Every sentence", [Run("every_sentence", MAIN)]),
        Row("Lexical model", [Run("lexical", MAIN)]),
    ]
    claims = [
        Claim("The tables carry evidence", "CNN", "First sentence"),
        Claim("Their roles are critical", "CNN", "Roles merged"),
        Claim("Named entities are enough for matching", "Entities", "CNN", close=True),
    ]
    return Experiment("Beyond the paper", note, rows, claims, against_first=True)


def variant(plan: Plan) -> Experiment:
    if not plan.variant:
        raise ValueError("The experiment 'variant' needs a config file in vars.paper_variant.")
    sizes = {name: plan.variant["model"][name] for name in ("s", "v")}
    rows = [Row("CNN", plan.cnn()), Row("Variant", plan.cnn(recipe=plan.variant, **sizes))]
    claims = [Claim("The variant is ahead", "Variant", "CNN")]
    return Experiment("Your variant", f"{MAIN}.", rows, claims, against_first=True)


EXPERIMENTS: dict[str, Callable[[Plan], Experiment]] = {
    each.__name__: each
    for each in (table1, table2, table3, table4, table5, figure14, figure1, ours, variant)
}
