"""Writing a file so that a crash leaves no half of one."""

import os
from pathlib import Path


def write_file(path: Path, data: bytes) -> None:
    """Write a whole file or leave the old one."""
    partial = path.with_name(f"{path.name}.tmp")
    with partial.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
