"""Why the parser drew a bracket: its odds against its rival, and the tests that tell the two apart."""

from tparse.explain.explainer import Explainer
from tparse.explain.explanation import Explanation
from tparse.explain.judged import Contrast, JudgedSpan, Rival, Verdict

__all__ = ["Contrast", "Explainer", "Explanation", "JudgedSpan", "Rival", "Verdict"]
