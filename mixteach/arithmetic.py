"""Reads a number, or a short calculation, as a person types it.

Nothing is evaluated as code. The text is short and every value is a float, so no answer
takes long. Error messages never quote the text.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal

LONGEST_ANSWER = 300

_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "log": math.log,
    "ln": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "√": math.sqrt,
}
# Those that Unicode's own folding, NFKC, leaves as they are.
_LOOK_ALIKES = {
    "-": "−–—‐‒―˗➖ー",
    "*": "×⋅∗✕✖⨯",
    "/": "÷⁄∕",
    "(": "[{【〔〈⟨❨",
    ")": "]}】〕〉⟩❩",
    ".": "。٫⎖",
    ",": "、،‚",
    "·": "∙•・‧",
    "%": "٪",
    "^": "ˆ",
}
_SYMBOLS = {ord(one): plain for plain, alike in _LOOK_ALIKES.items() for one in alike}
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_FRACTIONS = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_NUMBER = r"(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
# "log2(8)" has a base, but "log2" alone is the natural logarithm of 2.
_TOKEN = re.compile(rf"{_NUMBER}|log(?:2|10)(?=\s*\(|\s+[\d.])|[a-z]+|\S")
_ASIDES = re.compile(
    r"^(?:about|approx(?:imately|\.)?)"
    r"|\(?(?:to )?\b\d ?(?:s\.? ?f|d\.? ?p|sig\.? figs?)\.?\)?$"
)
_WORD = re.compile(rf"[^\W\d_{_FRACTIONS}]+")
_OPERATIONS = re.compile("(?:exp|log|ln|sqrt|e|x)+")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
# In 0.25·6 and 4·10^-1 the dot can only multiply.
_RAISED_POINT = re.compile(r"(?<![\d.,])(\d+)·(?!10 ?\^)(\d+)(?![.,]?\d)")
_UNIT_SPELLINGS = {
    r" ?\bper ": "/",
    r"[ ·*]([a-z]+)\^\(?-1\)?": r"/\1",
    r"\blit(?:re|er)s?\b": "l",
    r"\b(?:hour|hr)s?\b": "h",
    r"(?<=[a-z]{3})s+\b|[ ()]": "",
}


def read_number(
    text: str, units: Sequence[str] = (), plausible: Callable[[float], bool] = math.isfinite
) -> float:
    """The value of `text`, or a ValueError that says what stood in the way.

    The text may name one of `units`. Any other unit is an error. So is a text with two
    `plausible` meanings.

    >>> [round(read_number(text), 4) for text in ("0,4", "40%", "2/5", "ln 4")]
    [0.4, 0.4, 0.4, 1.3863]
    """
    meanings = readings(text, units)
    value, *others = [*filter(plausible, meanings)] or meanings[-1:]
    if others:
        raise ValueError(
            f"it could mean {value:.6g} or {others[0]:.6g}; write . for a decimal point, "
            "* to multiply, and nothing between thousands"
        )
    return value


def readings(text: str, units: Sequence[str] = ()) -> list[float]:
    """Every value that `text` could fairly mean, the likeliest first.

    >>> readings("0·4"), readings("2/5 (0.4)"), readings("16·5 L/h", ["L/h"])
    ([0.4], [0.4], [16.5, 80.0])
    """
    if len(text) > LONGEST_ANSWER:
        raise ValueError(f"it is longer than {LONGEST_ANSWER} characters")
    text = re.split("[=≈~]", plain(text))[-1]  # of "τ = 2/5 = 0.4", the last counts
    text = _ASIDES.sub("", text.strip().removesuffix(".")).strip()
    text = _without_unit(re.sub(r"per ?cent\b", "%", text), units)
    spellings = [_RAISED_POINT.sub(r"\1.\2", text)]
    points = _RAISED_POINT.findall(text)
    # Nobody writes 0 × 4, or 1 × 05.
    if points and not any(int(whole) == 0 or int(rest[0]) == 0 for whole, rest in points):
        spellings.append(text)
    if _THOUSANDS.fullmatch(text):
        joined = text.replace(",", "")
        may_be_decimal = text.count(",") == 1 and "." not in text
        spellings = [text, joined] if may_be_decimal else [joined]
    return list(dict.fromkeys(value for one in spellings for value in _values(one)))


def plain(text: str) -> str:
    """In lower case, with ordinary signs for look-alikes and nothing that is invisible."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+", lambda run: f"^({run[0].translate(_RAISED)})", text)
    text = "".join(
        one if one in _FRACTIONS else unicodedata.normalize("NFKC", one)  # 1½ is not 11/2
        for one in text
        if unicodedata.category(one) != "Cf"
    )
    return " ".join(text.lower().translate(_SYMBOLS).replace("**", "^").split())


def _spelt_alike(unit: str) -> str:
    for spelling, usual in _UNIT_SPELLINGS.items():
        unit = re.sub(spelling, usual, unit)
    return unit


def _without_unit(text: str, units: Sequence[str]) -> str:
    """The unit may follow the number, as in "16.5 L/h", or lead it, as in "class 2"."""
    words = (word for word in _WORD.finditer(text) if not _OPERATIONS.fullmatch(word[0]))
    if not (first := next(words, None)):
        return text
    allowed = {_spelt_alike(plain(unit)) for unit in units}
    number, unit = text[: first.start()].rstrip("( "), text[first.start() :]
    if number and _spelt_alike(unit) in allowed:
        return number
    if not first.start() and _spelt_alike(first[0]) in allowed:
        return text[first.end() :]
    if number[-1:] in ("", *"+-*/^") or re.search(r"\d", _spelt_alike(unit)):
        return text  # not a unit, so the arithmetic will say what is wrong
    if units:
        raise ValueError(f"its unit is not the one asked for, which is {units[0]}")
    raise ValueError("it has a unit or a word after the number, and none is asked for")


def _values(text: str) -> list[float]:
    """A closing bracket multiplies, as in 2(0.2), or says the same again: 2/5 (0.4)."""
    product = _value(text)
    if sides := re.fullmatch(r"(.*[^-+*/^ ]) ?\(((?:[^()]|\([^()]*\))+)\)", text):
        with suppress(ValueError):
            rough, exact = sorted(map(_value, sides.groups()), key=_decimals)
            if rounds_to(exact, rough):
                first, second = ({*side} & {"%", "/"} for side in sides.groups())
                return [exact] if first != second else [exact, product]
    return [product]


def rounds_to(exact: float, rough: float) -> bool:
    """Whether `rough` is `exact` to fewer decimals, and within a tenth of it."""
    return abs(rough - exact) <= min(0.500001 / 10 ** _decimals(rough), abs(exact) / 10)


def _decimals(value: float) -> int:
    return min(max(0, -int(Decimal(f"{value:.12g}").as_tuple().exponent)), 300)


def _value(text: str) -> float:
    reader = _Reader(_TOKEN.findall(re.sub("·|x(?!p)", "*", text)))
    try:
        value = reader.sum()
    except ZeroDivisionError:
        raise ValueError("it divides by zero") from None
    except RecursionError:
        raise ValueError("it has too many brackets") from None
    except OverflowError:
        value = math.inf
    if reader.next:
        raise ValueError("it goes on after the first number or calculation ends")
    if not math.isfinite(value):
        raise ValueError("its value is too large")
    return value


def _apply(function: Callable[..., float], *values: float) -> float:
    try:
        return function(*values)
    except ValueError:
        raise ValueError("it takes a logarithm, root or power that has no value") from None


class _Reader:
    """One method for each level of precedence, from the loosest to the tightest."""

    def __init__(self, tokens: list[str]) -> None:
        self.remaining = tokens[::-1]

    @property
    def next(self) -> str:
        return self.remaining[-1] if self.remaining else ""

    def take(self, *wanted: str) -> str:
        return self.remaining.pop() if self.next in wanted else ""

    def sum(self) -> float:
        value = self.product()
        while self.next in ("+", "-"):
            value += self.product()  # the sign is read with the term
        return value

    def product(self) -> float:
        value = self.signed()
        while True:
            if self.take("/"):
                value /= self.signed()
            elif self.take("*") or self._implies_a_product():
                value *= self.signed()
            else:
                return value

    def _implies_a_product(self) -> bool:
        """As in 2(0.2), 2 log 2 and 10e^0.5. A bare "4e" is a number cut short."""
        return self.next in ("(", *_FUNCTIONS) or self.remaining[-2:] == ["^", "e"]

    def signed(self) -> float:
        if sign := self.take("+", "-"):
            return -self.signed() if sign == "-" else self.signed()
        value = self.atom()
        if self.take("%"):
            value /= 100
        return _apply(math.pow, value, self.signed()) if self.take("^") else value

    def atom(self) -> float:
        if not self.remaining:
            raise ValueError("it stops where a number should come")
        token = self.remaining.pop()
        if token == "(":
            value = self.sum()
            if not self.take(")"):
                raise ValueError("a bracket is not closed where it should be")
            return value
        if token in _FUNCTIONS:
            argument = self.atom() if self.next == "(" else self.signed()
            return _apply(_FUNCTIONS[token], argument)
        if token == "e":
            return math.e
        if re.fullmatch(_NUMBER, token):
            return float(token.replace(",", "."))
        if token in _FRACTIONS and len(token) == 1:
            return unicodedata.numeric(token)
        raise ValueError("it has a word or symbol where a number should be")
