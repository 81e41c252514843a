//! The built-in data, played. Each figure is worked out from the SRD 5.1.

mod features;
mod monsters;
mod spells;
