//! A battle map for tabletop role-playing fights that knows the table's house rules.
//!
//! ```
//! use wargrid::{battle::Lookup, command::Command, files::{Scene, Source}, seats::Seat, table::Table};
//!
//! let scene = Scene::read(Source::new("duel.toml", r#"
//!     map.size = [8, 8]
//!     hero = [{ name = "Ana", at = "A1", hp = 200, holding = ["mace"] }]
//!     creature = [{ name = "Snag", base = "goblin", at = "H8" }]
//! "#))?;
//! let mut table = Table::set(&scene, Some(7));
//! table.seat_everyone(Seat::Bot);
//! table.submit(Command::Start(Default::default()))?;
//! while let Some(command) = table.automatic_command() {
//!     table.submit(command)?;
//! }
//! let winner = table.world().fight().winner().unwrap();
//! assert_eq!(table.world().side_name(winner).as_str(), "party");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/architecture.md` has the order in which these modules may import each other.

#[cfg(feature = "gui")]
pub mod app;
pub mod battle;
pub mod bots;
pub mod campaign;
pub mod cli;
pub mod command;
pub mod content;
pub mod dice;
pub mod draft;
pub mod files;
pub mod grid;
pub mod log;
pub mod names;
pub mod odds;
pub mod record;
pub mod rules;
pub mod script;
pub mod seats;
pub mod summary;
pub mod table;
#[cfg(test)]
mod trial;
pub mod view;
