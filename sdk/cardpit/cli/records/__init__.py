"""Commands that read match records, and PHH and PBN files."""
