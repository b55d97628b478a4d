"""Large jobs: blocks of input, slow pipes, resumable output and clusters."""
