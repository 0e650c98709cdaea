"""The role columns of the paper's tables."""

from ..srl.names import base_role

ROLES: tuple[str, ...] = (
    "V", "ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARG5",
    "ARGM-TMP", "ARGM-LOC", "ARGM-MNR", "ARGM-ADV", "ARGM-MOD", "ARGM-NEG", "ARGM-DIS",
    "ARGM-ADJ", "ARGM-EXT", "ARGM-PRP", "ARGM-CAU", "ARGM-DIR", "ARGM-PRD", "ARGM-GOL",
    "ARGM-COM", "ARGM-PRR", "ARGM-LVB", "ARGM-REC",
)  # fmt: skip
_COLUMNS = {role: i for i, role in enumerate(ROLES)} | {"ARGM-PNC": ROLES.index("ARGM-PRP")}


def role_column(role: str) -> int | None:
    return _COLUMNS.get(base_role(role))
