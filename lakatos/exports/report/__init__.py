"""A ledger as one HTML page: what each statement's card shows, and the page that holds them."""
