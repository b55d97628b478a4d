"""Why the parser drew a bracket: the tree, and how its spans fare in the constituency tests."""

from tparse.explain.explainer import Explainer
from tparse.explain.explanation import Explanation
from tparse.explain.judged import JudgedSpan, Verdict

__all__ = ["Explainer", "Explanation", "JudgedSpan", "Verdict"]
