"""LaTeX as MathML, for lessons and for questions."""

from html import escape, unescape
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

_TALL = {"mfrac", "mtable", "munder", "munderover", "msubsup", "msqrt"}


def mathml(latex: str, shown: bool = False) -> str:
    r"""LaTeX as MathML, which browsers typeset with no script. What cannot be read is kept.

    >>> import re
    >>> re.findall("<mi>(.)</mi>", mathml(r"\tau_i"))
    ['τ', 'i']
    >>> mathml(r"x^")
    '<code>x^</code>'
    """
    try:
        math = convert_to_element(
            latex.replace("{aligned}", "{align*}"), display="block" if shown else "inline"
        )
    except Exception:  # the converter's errors have no base class of their own
        return f"<code>{escape(latex)}</code>"
    for element in math.iter():
        element.text = element.text and unescape(element.text)
        _space_as_tex_does(element)
    html = ElementTree.tostring(math, encoding="unicode", method="html")
    return f'<span class="equation">{html}</span>' if shown else html


def _space_as_tex_does(element: ElementTree.Element) -> None:
    if element.tag == "mi" and len(element.text or "") > 1:
        element.set("style", "padding:0 0.15em")  # a function, such as log
    elif element.text in ("/", "|"):
        element.attrib |= {"lspace": "0", "rspace": "0"}
    elif element.tag == "mrow" and _TALL.isdisjoint(one.tag for one in element.iter()):
        for bracket in element.findall("mo[@fence]"):
            bracket.set("stretchy", "false")  # or a mere subscript would make it grow
    elif element.tag == "mover" and element[-1].text == "&#x0005E;":
        element[-1].text = "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}"
        element[-1].set("stretchy", "false")
