//! Figures, comparisons and the commands that print them.

mod comparisons;
mod figures;
mod schedule;
mod studies;
