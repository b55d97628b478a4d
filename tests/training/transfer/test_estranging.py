import random

from tparse.models.pieces import Pieces
from tparse.text import split
from tparse.training.transfer.estranging import Splintered, without_commas
from tparse.training.transfer.multilingual import XLM_ROBERTA

[SENTENCE] = split("When winter came, the travellers counted 1,200 sheep, and slept.")


def test_commas_go_and_words_stay():
    assert without_commas(SENTENCE).text == "When winter came the travellers counted 1,200 sheep and slept ."


def test_splintered_words_have_more_pieces_that_spell_the_same():
    tokenizer = XLM_ROBERTA.tokenizer()
    whole, cut = Pieces(tokenizer).view(SENTENCE), Splintered(tokenizer, 1, random.Random(0)).view(SENTENCE)
    assert len(cut.ids) > len(whole.ids) + 5
    assert tokenizer.decode(cut.ids) == tokenizer.decode(whole.ids)
    assert Splintered(tokenizer, 0, random.Random(0)).view(SENTENCE) == whole
