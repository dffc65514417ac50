"""The options of a prediction, of which the reader picks one before its reveal opens.

In a lesson, a question in bold is followed by `predict("…", "…")`, and later by a
`<details>` that gives the result. Nothing is marked or stored, so no option is "right".
"""

from html import escape

from mixteach.display.packet import Message
from mixteach.display.panel import Panel
from mixteach.display.still import Still, invitation

__all__ = ["Prediction", "predict"]


class Prediction(Panel):
    module = "predictions/prediction.js"

    def __init__(self, options: tuple[str, ...]) -> None:
        self.options = options

    def opening(self) -> Message:
        return {"options": list(self.options)}

    def answer(self, message: Message) -> None:
        """The page holds the choice, and never asks anything."""

    def still(self) -> Still:
        items = "".join(f"<li>{escape(option)}</li>" for option in self.options)
        return Still(
            f"<p><b>Your prediction</b></p><ul>{items}</ul>{invitation('choose one')}",
            "\n".join(["Your prediction", *(f"- {option}" for option in self.options)]),
        )


def predict(*options: str) -> Prediction:
    """Offer these options, in plain text, for the question above.

    >>> print(predict("It rises", "It falls").still().text)
    Your prediction
    - It rises
    - It falls
    """
    worded = all(isinstance(option, str) and option.strip() for option in options)
    if not worded or len(options) < 2 or len(set(options)) < len(options):
        raise ValueError(
            'Give two or more different options, as in predict("It rises", "It falls").'
        )
    return Prediction(options)
