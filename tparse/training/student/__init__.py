"""Teaching the small network, and writing it out."""
