"""What several groups of commands use: output, errors and arguments."""
