//! Scenarios, their settings, the presets and the generated jobs.

mod presets;
