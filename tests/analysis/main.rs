//! Figures, comparisons and the commands that print them.

#[cfg(feature = "cli")]
mod baselines;
#[cfg(feature = "cli")]
mod commands;
mod comparisons;
#[cfg(feature = "cli")]
mod edges;
mod explanations;
mod figures;
mod lessons;
#[cfg(feature = "cli")]
mod losses;
mod schedule;
mod studies;
#[cfg(feature = "cli")]
mod what_ifs;
