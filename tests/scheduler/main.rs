//! The scheduler against the rules of `docs/model.md`. `tests/slurm` holds it to real Slurm.

mod build;
mod fairshare;
mod invariants;
mod limits;
mod passes;
mod random;
