"""What every model asks of its subword vocabulary."""

from tokenizers import Tokenizer

from tparse.errors import TparseError


def piece_id(tokenizer: Tokenizer, piece: str) -> int:
    if (found := tokenizer.token_to_id(piece)) is None:
        raise TparseError(f"the model's vocabulary lacks {piece}")
    return found
