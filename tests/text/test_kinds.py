"""A question asks for a kind of answer, and a span is of that kind or not."""

from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_semtable.text.kinds import Kind, asked_kind, find_of_kind, fits

QUESTIONS = {
    "duration": [
        "How long is the warranty?",
        "if I quit, how long do I keep my laptop",
        "when I resign how long is my notice",
        "notice period length",
        "What's the term of the lease?",
        "how many working days does a refund take",
        "For how long are logs kept?",
        "battery life",
    ],
    "time": [
        "When does the pool open?",
        "what is the deadline for appeals",
        "by when must I pay",
        "In which year was the mill built?",
        "The bridge, which was rebuilt twice, opened when?",
        "if the boiler fails how soon do they come",
        "lease start date",
    ],
    "amount": [
        "How much notice must I give?",
        "adult ticket price",
        "What was net income in 2023?",
        "what's the interest rate",
        "Q3 revenue",
        "revenue FY24",
        "what did the roof cost last year",
        "What percentage of staff work remotely?",
        "Do you know what the deposit is?",
    ],
    "count": [
        "can you tell me how many guests I may bring",
        "What is the number of seats?",
        "how many times a year may I swap",
    ],
    "frequency": ["how often is the lift inspected", "backup frequency"],
    "measure": ["How heavy is the frame?", "what is the maximum weight", "cable length"],
    "person": ["who signs the cheques", "If it leaks, who pays?", "Which company makes it?"],
    "place": ["wheres the first aid kit", "Which city hosts the fair?", "head office address"],
    "yes_no": [
        "In the Acme lease, can I sublet?",
        "in the acme lease can i sublet",
        "Is parking free?",
        "can I tell people who work for me",
        "When I leave, do I keep the phone?",
        "Can you tell me if dogs are allowed?",
        "Can I copy or lend it?",
        "don't we get a refund",
        "Do you know my location?",
    ],
    "procedure": [
        "How do I reset the router?",
        "how to descale",
        "I lost my badge. What should I do?",
        "What are the steps to enrol?",
    ],
    "reason": ["why was the fair moved", "What is the reason for the delay?", "how come it's shut"],
    "thing": [
        "What happens when the fee is late?",
        "Which fees are waived?",
        "What is the term for a young hare?",
        "what is a deductible",
        "What is the deposit for?",
        "support email address",
        "What limits the flow?",
        "How is interest calculated?",
        "Is the fee monthly or yearly?",
        "Will Okafor starred in which film?",
        "May 2024 newsletter",
        "",
        "???",
    ],
}
LONG, MUCH, WHEN = "How long is the warranty?", "What was net income?", "When is rent due?"


@pytest.mark.parametrize("kind, question", [(k, q) for k, own in QUESTIONS.items() for q in own])
def test_the_kind_that_is_asked_for(kind, question):
    assert asked_kind(question) == asked_kind(question.upper()) == kind


@pytest.mark.parametrize(
    "question, right, wrong",
    [
        (
            LONG,
            "thirty (30) days;indefinitely;until either party ends it;2-3 weeks;a year;lifetime",
            "void;2023;£40;the warranty;as set out below;clause 12",
        ),
        ("How long is the pier?", "300 metres", "wooden"),
        ("How many days of leave do I get?", "25;five weeks", "paid leave"),
        (
            MUCH,
            "(1,204);$3.2 million;RMB77 million;nil;12%;$2023",
            "2023;fiscal 2023;31 March 2023;30 days;net income;higher",
        ),
        ("How much is the deposit?", "free;none;five weeks' rent;€ 90", "14 days;refundable"),
        ("How much notice must I give?", "two months' notice;one (1) month", "written notice;£5"),
        ("How many seats are there?", "unlimited;one;twenty-four;1500", "seats;$5;3 May"),
        (
            WHEN,
            "on 1 May;9:30 am;within 5 days;when the lease is signed;Fridays;1999;monthly",
            "£900;the tenant;the following",
        ),
        ("How often is it serviced?", "annually;every 500 km;twice a year", "an engineer;£80"),
        ("How heavy is it?", "4.5 kg;12 stone", "steel;2021"),
        ("Who signs?", "Ada Voss;the Treasurer", "30 days;2021"),
        ("Where is it kept?", "in the shed;Leeds", "£4"),
        ("Why is it shut?", "because of the flood", "2021;the following reasons"),
    ],
)
def test_what_fits(question, right, wrong):
    kind = asked_kind(question)
    assert [each for each in right.split(";") if fits(kind, each, question) is not True] == []
    assert [each for each in wrong.split(";") if fits(kind, each, question) is not False] == []


@pytest.mark.parametrize(
    "question, answer",
    [
        ("What is the roof made of?", "slate"),
        ("Who pays?", "the driver"),
        ("What is goodwill?", "the excess of a price over the value of what was bought"),
        ("How long do the patents last?", "4.5"),
        ("When was it sacked?", "the Second Punic War"),
        ("Which is older, the mill or the inn?", "the inn"),
    ],
)
def test_words_cannot_always_tell(question, answer):
    assert fits(asked_kind(question), answer, question) is None


@pytest.mark.parametrize("kind", get_args(Kind))
@pytest.mark.parametrize("answer", ["follow these steps", "the following:", "Leeds, 30 days", " "])
def test_pointers_and_echoes_fit_nothing(kind, answer):
    assert fits(kind, answer, "What about 30 days in Leeds?") is False


@pytest.mark.parametrize("kind", ["yes_no", "procedure"])
def test_no_span_is_a_yes_or_a_procedure(kind):
    assert fits(kind, "press Reset", "Can I?") is False


@pytest.mark.parametrize(
    "question, text, wanted",
    [
        (LONG, "It lasts thirty (30) days, or 2 to 3 years.", ["thirty (30) days", "2 to 3 years"]),
        (LONG, "It lasts one (1) year.", ["one (1) year"]),
        (LONG, "It lasts **two**\n  years from 2020.", ["two**\n  years"]),
        (LONG, "The warranty is void if the seal is broken.", []),
        ("After 5 years, how long is leave?", "After 5 years it is 30 days.", ["30 days"]),
        (MUCH, "| Net income | 2023 | (1,204) | $(7.5) |", ["(1,204)", "$(7.5)"]),
        (MUCH, "4.2 Under clause 7 it is -3.5% in 30 days.", ["-3.5%"]),
        ("How many work here?", "In 2019 we had 2000 employees.", ["2000"]),
        (WHEN, "Pay the following sums by 5 pm on 1 May.", ["5 pm", "1 May"]),
        ("When can I leave?", "Leave once it is signed, not sooner.", ["once it is signed"]),
        ("How often is it paid?", "Each party is paid every two weeks.", ["every two weeks"]),
    ],
)
def test_the_spans_of_a_kind(question, text, wanted):
    spans = find_of_kind(asked_kind(question), text, question)
    assert [text[start:end] for start, end in spans] == wanted


@pytest.mark.parametrize("kind", ["thing", "person", "place", "reason", "yes_no", "procedure"])
def test_some_kinds_cannot_be_found(kind):
    assert find_of_kind(kind, "Ada paid £5 in Leeds.", "What?") is None


PIECES = "how long what is if , 2019 ( ) $ 3 one days until May ** ` \n İ ² ٣ - | of ſix".split(" ")
TEXTS = st.lists(st.sampled_from([*PIECES, " ", " "])).map("".join) | st.text()


@settings(deadline=None)
@given(st.sampled_from(get_args(Kind)), TEXTS, TEXTS)
def test_spans_lie_in_order_within_any_text(kind, text, question):
    assert asked_kind(question) in get_args(Kind)
    assert fits(kind, text, question) in (True, False, None)
    ends = [at for span in find_of_kind(kind, text, question) or () for at in span]
    assert [0, *ends, len(text)] == sorted([0, *ends, len(text)])
