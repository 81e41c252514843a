//! A battle map for tabletop role-playing fights that knows the table's house rules.
//!
//! # Running a battle
//!
//! A [`table::Table`] plays a scene, one command at a time. Here the bots give them.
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
//! # Adding a house rule
//!
//! A rule that Wargrid knows is a switch of the [`content::RuleSet`]. A new one is written as a trait, which is
//! then logged, undone and recorded like any other. At this table, a hero who fells a foe takes heart:
//!
//! ```
//! use std::sync::Arc;
//! use wargrid::{battle::Lookup, content::{Flanking, RuleSet, Trait}, files::{Scene, Source, named_rule_set}};
//! use wargrid::{script::Script, table::Table};
//!
//! let rules = RuleSet { flanking: Flanking::ToHit, ..named_rule_set("srd5")? };
//! let mut scene = Scene::read_under(Source::new("rats.toml", r#"
//!     map.size = [8, 8]
//!     hero = [{ name = "Ana", at = "A1", holding = ["mace"] }]
//!     creature = [{ name = "Rat", base = "rat", at = "B1" }]
//!     script = """
//!     dice Ana attack 15
//!     attack Ana Rat
//!     """
//! "#), Some(rules))?;
//!
//! let heartened: Arc<Trait> = toml::from_str(r#"
//!     name = "heartened"
//!     actions = { on = "kill", effects = { self = true, temp_hp = 5 } }
//! "#)?;
//! for hero in scene.opening.creatures.iter_mut().filter(|creature| creature.identity.hero) {
//!     Arc::make_mut(&mut hero.stats.0).traits.push(heartened.clone());
//! }
//!
//! let mut table = Table::set(&scene, None);
//! Script::parse(&scene, table.world())?.run(&mut table)?;
//! assert_eq!(table.world().living().next().unwrap().health().temp_hp, 5);
//! table.record().verify()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/content.md` has all that a trait can say. A rule that needs code goes into this crate, as
//! `docs/architecture.md` describes; that page also has the order in which these modules may import each other.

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
