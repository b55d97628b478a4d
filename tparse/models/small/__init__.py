"""The small one-pass network, which parses with no torch."""
