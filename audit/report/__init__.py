"""One gated view of a report, each format made from it, and the private details."""
