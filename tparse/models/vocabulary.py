"""What every model asks of its subword vocabulary."""

from tokenizers import Tokenizer

from tparse.errors import TparseError


def piece_id(tokenizer: Tokenizer, *spellings: str) -> int:
    """The first of the spellings that the vocabulary has."""
    for piece in spellings:
        if (found := tokenizer.token_to_id(piece)) is not None:
            return found
    raise TparseError(f"the model's vocabulary lacks {spellings[0]}")
