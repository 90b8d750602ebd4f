"""The tables, their migrations, and the stores that the pipeline and the gate are given."""
