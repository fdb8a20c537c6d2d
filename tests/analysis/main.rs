//! Figures, comparisons and the commands that print them.

#[cfg(feature = "cli")]
mod commands;
mod comparisons;
mod explanations;
mod figures;
mod lessons;
mod schedule;
mod studies;
