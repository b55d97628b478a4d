import random
from itertools import count, islice

import pytest

from tparse import TparseError
from tparse.text import Sentence, split
from tparse.text.screening import Screen, screened

ENGLISH = "The council met on Monday to discuss a new bridge. Nobody knew what it would cost.\n\n"
FOREIGN = {
    "id": "Pemerintah akan membangun jembatan baru di dekat pasar. Warga berharap itu cepat selesai.",
    "de": "Der Rat hat am Montag über die neue Brücke gesprochen. Niemand wusste, was sie kosten würde.",
    "nl": "De raad sprak maandag over een nieuwe brug in de stad. Het is niet bekend wat die gaat kosten.",
    "fr": "Le conseil a discuté lundi du nouveau pont. Personne ne savait combien il allait coûter.",
    "ru": "Совет в понедельник обсудил новый мост. Никто не знал, сколько он будет стоить.",
    "ja": "市議会は月曜日に新しい橋について話し合った。費用がいくらになるかは誰も知らなかった。",
}
NAMES = "Ludwig van Beethoven,José María de la Cruz,Nguyễn Văn An,Björk Guðmundsdóttir,Li Wei".split(",")  # noqa: SIM905
LETTERS = random.Random(0)
UNUSUAL = {
    "biomedical": "Phorbol ester induces NF-kappa B transactivation via cytosolic kinases in thymocytes. "
    "Erythroid progenitors overexpress globin mRNA after erythropoietin withdrawal in vitro.\n\n",
    "chat": "omg lol idk wat u mean tbh\nnah im gonna go home rn\nbrb gotta eat smth lmao\nu coming or wat\n",
    "names": "\n".join(NAMES) + "\n",
    "names in lower case": ", ".join(NAMES).lower() + ".\n",
    "species": "quercus robur\nfagus sylvatica\nbetula pendula\nalnus glutinosa\n",
    "table": "Oslo 12.5 kg 3,400 NOK\nKøbenhavn 7.1 kg 2,150 DKK\n\n",
    "code": "for idx, val in enumerate(args): ctx.buf[idx] = fmt(val, sep, end)\n",
    "quoting": ENGLISH + FOREIGN["fr"] + "\n\n",
}


@pytest.mark.parametrize("mode", ["text", "lines"])
@pytest.mark.parametrize("code", FOREIGN)
def test_a_foreign_file_is_refused_before_any_sentence_and_a_short_one_is_not(code, mode):
    paragraph = FOREIGN[code] + "\n\n"
    with pytest.raises(TparseError, match=r"<text>: .*--language"):
        next(screened(split(paragraph * 30, mode)))
    assert list(screened(split(paragraph * 3, mode))) == list(split(paragraph * 3, mode))


@pytest.mark.parametrize("mode", ["text", "lines"])
@pytest.mark.parametrize("kind", UNUSUAL)
def test_unusual_english_is_let_through(kind, mode):
    assert list(screened(split(UNUSUAL[kind] * 60, mode))) == list(split(UNUSUAL[kind] * 60, mode))


def test_random_strings_and_a_foreign_preface_are_let_through():
    noise = [
        " ".join("".join(LETTERS.choices("acdeiklmnst", k=7)) for _ in range(9)) + "." for _ in range(90)
    ]
    for text in "\n".join(noise), (FOREIGN["de"] + "\n") * 40 + ENGLISH * 100:
        assert list(screened(split(text, "lines"))) == list(split(text, "lines"))


def test_english_is_known_at_a_glance():
    taken = count()
    endless = (Sentence.from_tokens(ENGLISH.split()) for _ in taken)
    next(screened(endless))
    assert next(taken) < 30


def test_an_error_comes_after_the_sentences_that_were_held():
    def broken():
        yield from split(ENGLISH)
        raise OSError

    sentences = screened(broken())
    assert len(list(islice(sentences, 2))) == 2
    with pytest.raises(OSError):
        next(sentences)


def test_a_pipe_that_began_in_english_is_not_refused_later():
    screen = Screen()
    for text in ENGLISH * 30, (FOREIGN["id"] + " ") * 30:
        assert len(list(screen.run(split(text)))) == 60
