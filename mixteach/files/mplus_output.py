"""What an Mplus .out says about its model and about the data that it saved."""

import re
from dataclasses import dataclass

from mixteach.tables.limits import MAX_COLUMNS, require_at_most

_HOW_TO_SAVE = "add SAVEDATA: FILE = saved.dat; SAVE = CPROBABILITIES; and run it again"
_FIELD = re.compile(r"[FEGI](\d{1,3})(?:\.(\d{1,2}))?")
_IS = r"\s*(?:=|\bare\b|\bis\b)"
_COMMAND = (
    r"data\b[ \w]*|vari\w*|defi\w*|anal\w*|model\b[ \w]*|outp\w*|save\w*|plot|mont\w*"
)
_NUMBER = r"(\d{1,15}(?:\.\d+)?)"
ROLES = {
    "Observed dependent variables": "one of the model's own dependent variables",
    "Observed independent variables": "one of the model's own covariates",
    "Continuous latent variables": "a factor score from the model",
    "Categorical latent variables": "the assigned class",
}


@dataclass(frozen=True)
class Output:
    data_file: str
    names: list[str]  # of the saved columns, in order; shortened names may repeat
    widths: list[int] | None  # None in free format
    missing_flag: float | None
    variables: dict[str, list[str]]  # by heading of ROLES
    class_sizes: dict[str, int]
    id_name: str | None
    weight_name: str | None
    frequencies: bool  # whether the weights count subjects
    cluster_name: str | None  # of the highest level
    observations: float | None
    expected_counts: list[float]
    entropy: float | None


def read_output(text: str, source: str) -> Output:
    lines = [line.rstrip() for line in text.split("\n")]
    listing, data_file = _saved_data(lines, source)
    names, widths = _columns(listing, lines, source)
    special = "\n".join(_under(lines, "Variables with special functions"))
    weight = re.search(
        r"(?im)^ *(?:frequency )?weight(?: variable)?\b.* (\w+)(?: *\(\w+\))?$", special
    )
    cluster = re.search(r"(?m)^ *Cluster variables? +(\S+)", special)
    identifier = re.search(r"(?m)^ *ID variable +(\S+)", special)
    commands = _commands(lines)
    counts = rf"(?i)\bfreq\w*{_IS}|\bweig\w*{_IS} *\w+\s*\(\s*freq"
    classes = re.search(rf"(?i)\bclas\w{{0,3}}{_IS}([^;]{{0,2000}});", commands)
    sizes = re.findall(r"\b(\w+)\s*\(\s*(\d{1,3})\s*\)", classes[1] if classes else "")
    flag = _number(r"(?m)^ *Save missing symbol +(-?\d+\.?\d*)", text)
    if flag is None:
        flag = _number(r"(?i)\bmissf\w{0,3}\s*(?:=|is\b)\s*(-?\d+\.?\d*)", commands)
    # With groups or clusters among several class variables, the entropy is not the joint's.
    plain = len(sizes) < 2 or not re.search(r"Knownclass|Cluster variable", text)
    return Output(
        data_file=data_file,
        names=names,
        widths=widths,
        missing_flag=flag,
        variables={heading: _variables(lines, heading) for heading in ROLES},
        class_sizes={name.upper(): int(size) for name, size in sizes},
        id_name=identifier[1] if identifier else None,
        weight_name=weight[1] if weight else None,
        frequencies=bool(
            re.search(counts, commands)
            or re.search(r"(?i)\(freq|frequency weight", special)
        ),
        cluster_name=cluster[1] if cluster else None,
        observations=_number(rf"(?m)^Number of observations +{_NUMBER}", text),
        expected_counts=_expected_counts(lines),
        entropy=_number(r"(?m)^ +Entropy +(\d\.\d+)", text) if plain else None,
    )


def _commands(lines: list[str]) -> str:
    """The input, without its comments and its title, which may say anything."""
    text = "\n".join(_under(lines, "INPUT INSTRUCTIONS"))
    text = re.sub(r"!.*", "", re.sub(r"(?s)!\*.{0,5000}?\*!", "", text))
    return re.sub(rf"(?ims)^ *titl\w? *:.*?(?=^ *(?:{_COMMAND}) *:|\Z)", "", text)


def _number(pattern: str, text: str) -> float | None:
    found = re.search(pattern, text)
    return float(found[1]) if found else None


def _under(lines: list[str], heading: str) -> list[str]:
    """The indented lines below a heading."""
    section: list[str] = []
    for line in lines[lines.index(heading) + 1 :] if heading in lines else []:
        if line[:1].strip():
            break
        section.append(line)
    return section


def _variables(lines: list[str], heading: str) -> list[str]:
    """Names are in capitals; the subheadings between them, such as Continuous, are not."""
    rows = [line for line in _under(lines, heading) if line == line.upper()]
    return " ".join(rows).split()


def _paragraph(lines: list[str], heading: int) -> list[str]:
    """The lines after a heading, up to the blank line that ends them."""
    paragraph: list[str] = []
    for line in lines[heading + 1 :]:
        if line:
            paragraph.append(line)
        elif paragraph:
            break
    return paragraph


def _saved_data(lines: list[str], source: str) -> tuple[list[str], str]:
    """The list of saved columns that holds CPROB1, and the name of their file."""
    section = [line.strip() for line in _under(lines, "SAVEDATA INFORMATION")]
    files = [place for place, line in enumerate(section) if line == "Save file"]
    orders = [
        place
        for place, line in enumerate(section)
        if line in ("Order and format of variables", "Order of variables")
    ]
    for order in orders[:20]:
        listing = _paragraph(section, order)
        if files and any(
            re.fullmatch(rf"CPROB1( +{_FIELD.pattern})?", line) for line in listing
        ):
            # The name stands just before the list or, up to version 6, just after it.
            end = order + len(listing) + 1
            nearest = min(files, key=lambda place: max(order - place, place - end + 2))
            return listing, "".join(_paragraph(section, nearest)[:1])
    if any(line.startswith("Number of replications") for line in lines):
        raise ValueError(
            f"{source} is a Monte Carlo or multiple-imputation run, which saves no single "
            f"set of posteriors; fit one data set, {_HOW_TO_SAVE}."
        )
    if any(line.startswith(("*** ERROR", "*** FATAL")) for line in lines):
        raise ValueError(f"{source} reports an error from Mplus; mend it and run it again.")
    raise ValueError(f"{source} lists no saved class probabilities; {_HOW_TO_SAVE}.")


def _columns(
    listing: list[str], lines: list[str], source: str
) -> tuple[list[str], list[int] | None]:
    """A Bayesian run marks with + a variable that fills a column for each imputation."""
    draws = int(_number(r"each of the (\d{1,4}) imputations", "\n".join(lines)) or 1)
    names: list[str] = []
    widths: list[int] = []
    for line in listing:
        words = line.split()
        field = _FIELD.fullmatch(words[-1]) if len(words) > 1 else None
        copies = draws if line.startswith("+") else 1
        names += ["_".join(words[:-1] if field else words).strip("+_")] * copies
        widths += [int(field[1])] * copies if field else []
        require_at_most(MAX_COLUMNS, len(names), "columns", source)
    return names, widths if len(widths) == len(names) else None


def _expected_counts(lines: list[str]) -> list[float]:
    """The first table of sums of posteriors, if its rows are classes or class patterns."""
    rows = _under(lines, "BASED ON ESTIMATED POSTERIOR PROBABILITIES")
    if any("Variable" in row for row in rows):
        return []
    counts = (re.fullmatch(rf"(?: +\d+)+ +{_NUMBER} +[01]\.\d+", row[:200]) for row in rows)
    return [float(count[1]) for count in counts if count]
