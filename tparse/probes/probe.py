"""One constituency test."""

from dataclasses import dataclass, field
from typing import Literal

from tparse.probes.pattern import Pattern, literal
from tparse.text import Sentence

Kind = Literal["outside", "inside"]


@dataclass(frozen=True)
class Probe:
    """An outside probe puts a pro-form in a span's place; an inside probe puts the span in a frame."""

    name: str
    kind: Kind
    forms: tuple[str, ...]
    """Outside: the pro-forms. Inside: frames, in which `_` stands for the span."""
    pattern: Pattern
    label: str | None = None
    """The category of the spans that pass."""
    share: float = 1.0
    """How many examples it is trained on, relative to other probes."""
    untried: bool = field(default=False, compare=False)
    """Whether it comes from a user's file, so that its pattern may run away."""

    def covers(self, other: "Probe") -> bool:
        """Whether training on this probe teaches the other: the same test, or just its pro-form."""
        if (other.name, other.kind) != (self.name, self.kind):
            return False
        if other.kind == "outside" and other.pattern.parts == ("", literal(other.forms), "", ""):
            return other.forms in (self.forms, self.forms[:1])
        return (other.forms, other.pattern.parts) == (self.forms, self.pattern.parts)

    def rewrite(self, sentence: Sentence, start: int, end: int) -> str:
        """The test of words start to end as a reader would write it, with the new part in brackets."""
        first, last = sentence.extent(start, end)
        left, right = sentence.offsets[first][0], sentence.offsets[last - 1][1]
        text, form = sentence.text, self.forms[0]
        if self.kind == "inside":
            rewritten = form.replace("_", f"[{text[left:right]}]", 1)
        else:
            rewritten = f"{text[:left]}[{form}]{text[right:]}"
        return " ".join(rewritten.split())
