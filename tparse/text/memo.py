"""Memo's home is tparse.memo. Delete this file once nothing imports it."""

from tparse.memo import Memo

__all__ = ["Memo"]
