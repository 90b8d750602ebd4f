"""Child processes for work that a stranger's bytes could crash, stall or bloat."""
