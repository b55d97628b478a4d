"""Text in languages other than English, cut by the real libraries."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tparse import TparseError
from tparse.languages import get_language, segmenting
from tparse.languages.codes import KNOWN, UNSPACED
from tparse.text import Sentence, split
from tparse.text.segments import segments

pytest.importorskip("spacy")

PIECES = [
    *" \n\r\t\0\xa0\u3000\u200b\u0301\ud800.!?。、「」（）„“«»'\"…5👍㍿",
    "日本語",
    "です",
    "saya",
    "Dr.",
    "z. B.",
    "\n\n",
]


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("id", ["Dr. Budi membayar Rp 5.000. ", '"Mahal," katanya. ', "Lalu (ia pulang.) ", "Benar?!"]),
        ("is", ["Hann kom 3. maí, t.d. með Jóni. ", "Hún sagði „já“. ", "Það var gott."]),
        ("de", ["Er sagte: „Nein.“ ", "Dr. Müller kam z. B. am 3. Mai. ", "»Gut«, sagte sie."]),
        ("fr", ["« Il l'a vu. » ", "C'est bon ! ", "Oui."]),
        ("hi", ["यह एक वाक्य है। ", "वह घर गया।"]),
        ("sw", ["Mtoto anasoma kitabu. ", "Mama anapika."]),
        ("ja", ["彼は「はい。」と言った。", "値段は１．５倍です！", "「本当？」"]),
        ("zh", ["他说：“你好。”", "她笑了。"]),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(code, sentences):
    text = "".join(sentences)
    assert [s.text for s in split(text, language=code)] == [s.strip() for s in sentences]
    assert [found for found, *_ in segments(text, "text", get_language(code))] == [
        s.strip() for s in sentences
    ]


@pytest.mark.parametrize(
    ("code", "text", "forms"),
    [
        ("is", "Hún sagði „já“.", "Hún sagði `` já '' ."),
        ("de", "»Gut«, sagte sie.", "`` Gut '' , sagte sie ."),
        ("fr", "Elle dit « non ».", "Elle dit `` non '' ."),
        ("ja", "彼は「猫」と（小声で）言った。", "彼 は `` 猫 '' と ( 小声 で ) 言っ た 。"),
        ("zh", "我们喜欢北京。", "我们 喜欢 北京 。"),
    ],
)
def test_tokens_and_the_forms_of_their_marks(code, text, forms):
    [sentence] = split(text, language=code)
    assert sentence.forms == forms.split()
    assert [sentence.forms[k] for k in sentence.words] == [form for form in forms.split() if form.isalpha()]


@pytest.mark.parametrize("code", ["de", "ja", "zh"])
@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_every_character_is_in_one_token(code, text):
    sentences = list(split(text, language=code))
    assert "".join("".join(token for s in sentences for token in s.tokens).split()) == "".join(text.split())
    assert all(
        text[s.start + a : s.start + b] == t
        for s in sentences
        for t, (a, b) in zip(s.tokens, s.offsets, strict=True)
    )


@pytest.mark.parametrize(("code", "text"), [("de", "(" * 40_000), ("ja", "アイ" * 20_000)], ids=["de", "ja"])
def test_a_run_too_long_for_the_libraries_is_still_cut(code, text):
    assert "".join(get_language(code).tokenize(text)) == text


def test_wrapped_japanese_reads_as_the_unwrapped_does():
    text = (
        "これは日本語の文章であり、行の途中で折り返されている。日本語には空白がないので、どこでも改行できる。"
        * 3
    )
    wrapped = "題名\n" + "\n".join(text[at : at + 28] for at in range(0, len(text), 28))
    title, *body = split(wrapped, language="ja")
    assert title.text == "題名"
    assert [s.forms for s in body] == [s.forms for s in split(text, language="ja")]


def test_a_packs_punctuation_ends_sentences_and_pairs_marks():
    greek = get_language("el", {"stops": [";", "."], "brackets": ["⟦⟧"]})
    first, _ = split("Πού ⟦ είσαι ⟧; Εδώ.", language=greek)
    assert first.forms == ["Πού", "(", "είσαι", ")", ";"]
    assert len(list(split("Πού είσαι; Εδώ.", language="el"))) == 1


def test_sentences_take_their_language_to_another_process():
    sentence = pickle.loads(pickle.dumps(Sentence.from_tokens(["猫"], language="ja")))
    assert sentence.language.tokenize("猫がいる") == ["猫", "が", "いる"]


def test_a_missing_dictionary_is_named_and_tokens_need_none(monkeypatch):
    monkeypatch.setattr(segmenting, "find_spec", lambda name: None)
    monkeypatch.setattr(segmenting, "_pipelines", {})
    for code, advice in ("ja", r"\[languages\]"), ("th", "pip install pythainlp"), ("km", "--input tokens"):
        with pytest.raises(TparseError, match=advice):
            list(split("未見の語句", language=code))
        assert next(split("未見 の 語句", "tokens", language=code)).tokens == ["未見", "の", "語句"]


def test_every_spaced_language_has_a_pipeline_that_needs_nothing_more():
    import spacy

    for code in KNOWN - UNSPACED:
        config = spacy.util.get_lang_class(segmenting.pipeline_name(code)).default_config
        assert config["nlp"]["tokenizer"]["@tokenizers"] == "spacy.Tokenizer.v1", code
