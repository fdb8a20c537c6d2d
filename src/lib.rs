//! A Slurm policy explorer. `docs/architecture.md` maps the modules; each imports only those above it.

pub mod scenario;

pub mod workload;

pub mod scheduler;

pub mod simulation;

pub mod analysis;

pub mod formats;

pub mod charts;

pub mod service;

#[cfg(feature = "api")]
pub mod api;

#[cfg(feature = "cli")]
pub mod cli;

#[cfg(feature = "web")]
pub mod web;
