"""The table viewer and the data that it reads, for the site and for `cardpit replay --html`."""
