import pickle
import subprocess
import sys

import nltk
import pytest

import tparse
from tparse.text import MAX_TOKENS

spacy = pytest.importorskip("spacy")

TEXTS = ["The well-known dog (a pug) barked.  It didn't stop.\n\nHi", "", "Cats purr."] * 3


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("tparse")
    return nlp


def trees(docs):
    return [[sent._.parse_string for sent in doc.sents] for doc in docs]


def test_trees_are_the_parsers_over_spacys_tokens(nlp):
    doc = nlp(TEXTS[0])
    assert [token.text for token in doc] == [token.text for token in nlp.make_doc(TEXTS[0])]
    expected = tparse.load().parse_tokens(
        [[token.text for token in sent if not token.is_space] for sent in doc.sents], labels=True
    )
    assert trees([doc]) == [list(map(str, expected))]


def test_walking_agrees_with_nltk(nlp):
    sent = list(nlp("Hello. The old dog chased a cat, then slept.").sents)[1]
    nodes = list(nltk.Tree.fromstring(sent._.parse_string).subtrees())
    for span, node in zip(sent._.constituents, nodes, strict=True):
        assert [token.text for token in span] == node.leaves()
        assert span._.labels == ((node.label(),) if len(span) > 1 else ())
        assert 0 <= span._.confidence <= 1
        children = list(span._.children)
        assert [len(child) for child in children] == [len(n.leaves()) for n in node if len(span) > 1]
        assert all(child._.parent == span for child in children)
    assert sent._.parent is None
    assert sent[0]._.parent.start == sent.start


def test_a_span_that_is_no_constituent_and_a_changed_doc_are_errors(nlp):
    doc = nlp("Dogs bark loudly. Cats purr.")
    with pytest.raises(tparse.TparseError, match="not a constituent"):
        _ = doc[2:5]._.labels
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    with pytest.raises(tparse.TparseError, match="has no tree"):
        trees([doc])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_trees_survive_processes_pickle_docbin_and_merging(nlp, tmp_path):
    docs = list(nlp.pipe(TEXTS, batch_size=1))
    expected = trees(docs)
    assert trees(nlp.pipe(TEXTS, n_process=2, batch_size=1)) == expected
    assert trees(map(pickle.loads(pickle.dumps(nlp)), TEXTS)) == expected
    nlp.to_disk(tmp_path)
    assert trees(map(spacy.load(tmp_path), TEXTS)) == expected
    saved = spacy.tokens.DocBin(store_user_data=True, docs=docs).to_bytes()
    assert trees(spacy.tokens.DocBin(store_user_data=True).from_bytes(saved).get_docs(nlp.vocab)) == expected
    assert trees([spacy.tokens.Doc.from_docs([docs[2], docs[0]])]) == [expected[2] + expected[0]]


def test_the_entry_point_needs_no_import_and_claims_no_attribute_until_used():
    code = (
        "import spacy; nlp = spacy.blank('en'); assert not spacy.tokens.Span.has_extension('labels');"
        "nlp.add_pipe('tparse'); nlp('No sentences are marked here.')"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "TparseError: tparse needs sentences" in done.stderr


def walk(sent):
    return [(span.text.split(), span._.labels, span._.confidence) for span in sent._.constituents]


def test_white_space_changes_no_tree(nlp):
    plain, spaced = nlp("The cats purr. Dogs bark."), nlp("\n The  cats\npurr.\nDogs bark.\n\n")
    assert trees([spaced])[0][:2] == trees([plain])[0]
    assert list(map(walk, spaced.sents))[:2] == list(map(walk, plain.sents))
    for sent in spaced.sents:
        assert all(child._.parent == sent for child in sent._.children)
    blanks = [token for token in spaced if token.is_space]
    assert {(token._.labels, token._.parse_string) for token in blanks} == {((), "")}
    assert blanks[0]._.parent == next(spaced.sents) and blanks[-1]._.parent is None


def test_a_doc_that_fails_does_so_alone(nlp):
    texts = ["Dogs bark.", "Fine. " + "word " * (MAX_TOKENS + 1), "Cats purr."]
    docs = nlp.pipe(texts)
    assert trees([next(docs)]) == trees([nlp(texts[0])])
    with pytest.raises(tparse.TparseError, match=r"<Doc 'Fine. word word.*'>:2: .* more than 4,000 tokens"):
        next(docs)
    failed = []
    nlp.set_error_handler(lambda name, pipe, docs, error: failed.append((name, [doc.text for doc in docs])))
    try:
        assert trees(nlp.pipe(texts)) == trees(map(nlp, texts[::2]))
    finally:
        nlp.set_error_handler(spacy.util.raise_error)
    assert failed == [("tparse", [texts[1]])]


def test_penn_style_has_tags_and_chains(naming, monkeypatch):
    named = {"we": "NP", "go": "S VP", "the dog": "NP", "let the dog go": "VP", "we let the dog go": "S"}
    monkeypatch.setattr(tparse, "load", lambda *_, **__: naming(named))
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("tparse", config={"style": "penn"})
    saved = spacy.tokens.DocBin(store_user_data=True, docs=[nlp("we let the dog go. go")]).to_bytes()
    [doc] = spacy.tokens.DocBin(store_user_data=True).from_bytes(saved).get_docs(nlp.vocab)
    sent, word = doc.sents
    assert (
        sent._.parse_string == "(S (NP (NN we)) (VP (NN let) (NP (DT the) (NN dog)) (S (VP (NN go)))) (. .))"
    )
    assert [token._.labels for token in sent] == [("NP",), (), (), (), ("S", "VP"), ()]
    assert [doc[2]._.parse_string, doc[4]._.parse_string] == ["(DT the)", "(S (VP (NN go)))"]
    assert [span.text for span in doc[1:5]._.constituents][1:] == ["let", "the dog", "the", "dog", "go"]
    assert [span.text for span in doc[1:5]._.children] == ["let", "the dog", "go"]
    assert doc[4]._.parent == doc[1:5] and not list(doc[4:5]._.children)
    assert word._.labels == ("S", "VP") and word._.parent is None


def test_a_bad_setting_is_refused_when_the_pipe_is_added():
    with pytest.raises(tparse.TparseError, match="binary or penn"):
        spacy.blank("en").add_pipe("tparse", config={"style": "flat"})


def test_docs_saved_in_the_first_format_are_read(nlp):
    doc = spacy.tokens.Doc(nlp.vocab, ["\n", "Dogs", "bark", "Hi"], sent_starts=[True, False, False, True])
    doc.user_data["._.", "tparse_brackets", 0, None] = ((0, 3, 1.0, "S"), (1, 3, 0.5, "NP"))
    doc.user_data["._.", "tparse_brackets", doc[3].idx, None] = ()
    assert trees([doc]) == [["(S (T _) (NP (T Dogs) (T bark)))", "(X (T Hi))"]]
    assert (doc[1:3]._.labels, doc[1:3]._.confidence, doc[1]._.parent) == (("NP",), 0.5, doc[1:3])
