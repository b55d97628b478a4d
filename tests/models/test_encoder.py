from itertools import pairwise

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from tparse import TparseError
from tparse.models.encoder import Base, Encoder
from tparse.models.pieces import Pieces
from tparse.text import Sentence

SENTENCE = Sentence.from_tokens(["the", "dogs", "'s", "``", "bone", "''", ",", "at", "$", "5", "."])
WRITTEN = " the dogs's bone, at $5."


def sentence_piece():
    names = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "▁the", "▁dog", "▁bone", "▁at", "▁$", "▁,", "▁5"]
    tokenizer = Tokenizer(models.Unigram([(name, -1.0) for name in [*names, *"▁as',5."]], 3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), trim_offsets=False)
    return tokenizer


def word_piece():
    names = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", "the", "dog", "##s", "bone", "at", *"as',$5."]
    tokenizer = Tokenizer(models.WordPiece({name: k for k, name in enumerate(names)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    return tokenizer


@pytest.mark.parametrize("make", [Base().tokenizer, sentence_piece, word_piece])
def test_pieces_are_those_of_the_written_sentence_and_each_token_has_its_own(make):
    pieces = Pieces(tokenizer := make())
    ids, at = pieces.view(SENTENCE)
    assert pieces.padded([ids])[0].tolist() == tokenizer.encode(WRITTEN).ids
    spelt = [tokenizer.id_to_token(piece).lstrip("Ġ▁#") for piece in ids]
    assert ["".join(spelt[a:b]) for a, b in pairwise(at)] == pieces.forms(SENTENCE)
    assert not {pieces.mask, pieces.eos, pieces.pad} & {*pieces.encode(" <mask> </s> [PAD]")}


def saved(path, family):
    sizes = {"hidden_size": 12, "intermediate_size": 12, "num_hidden_layers": 3, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(family, vocab_size=30, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(path)
    (word_piece() if family == "bert" else sentence_piece()).save(str(path / "tokenizer.json"))
    return Base(str(path), layers=2, frozen=1)


@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta"])
def test_the_encoder_agrees_with_the_librarys_own_pass(tmp_path, family):
    encoder = Encoder(saved(tmp_path, family)).eval()
    rows = [encoder.pieces.encode(text) for text in (WRITTEN, " the dog")]
    ids, places = torch.from_numpy(encoder.pieces.padded(rows)), torch.tensor([[5, 0], [1, 3]])
    real = ids != encoder.pieces.pad
    whole = encoder.model(ids, attention_mask=real).last_hidden_state
    assert len(encoder(ids)) == 3 and torch.allclose(encoder(ids)[-1][real], whole[real], atol=1e-5)
    assert torch.allclose(encoder.at(ids, places), whole[torch.tensor([[0], [1]]), places], atol=1e-5)


def test_another_kind_of_network_and_a_damaged_copy_are_named(tmp_path):
    with pytest.raises(TparseError, match="is a gpt2"):
        Encoder(saved(tmp_path, "gpt2"))
    base = saved(tmp_path, "bert")
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(TparseError, match="damaged"):
        Encoder(base)
