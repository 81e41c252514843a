//! `wargrid check`

use std::path::{Path, PathBuf};

use super::{Status, complain, say};
use crate::{
    battle::{Battle, Lookup},
    campaign::Campaign,
    content::Library,
    files::{Fault, Scene, Source, is_library, is_rule_set, read_library, read_rule_set},
    grid::MapId,
    record::{Record, is_record},
    script::Script,
};

#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn check(args: &Args) -> Result<Status, Fault> {
    let statuses = args.files.iter().map(|path| match describe(path) {
        Ok(description) => {
            say(format_args!("{}: ok, {description}", path.display()));
            Status::Done
        }
        Err(fault) => complain(&fault, Status::BadInput),
    });
    Ok(statuses.fold(Status::Done, Status::max))
}

fn describe(path: &Path) -> Result<String, Fault> {
    let source = Source::read(path)?;
    if is_record(&source) {
        let (record, damage) = Record::read(&source)?;
        return damage.map_or_else(|| Ok(format!("a record of {} commands", record.entries().len())), Err);
    }
    if Campaign::is_one(&source) {
        return Ok(format!("a campaign with a party of {}", Campaign::read(&source)?.party.creatures.len()));
    }
    if is_library(&source) {
        let mut library = Library::default();
        read_library(&source, &mut library)?;
        let Library { monsters, spells, traits, items, .. } = library;
        return Ok(format!(
            "{} monsters, {} spells, {} traits and {} items",
            monsters.len(),
            spells.len(),
            traits.len(),
            items.len()
        ));
    }
    if is_rule_set(&source) {
        return Ok(format!("the rule set \"{}\"", read_rule_set(&source)?.name));
    }
    let scene = Scene::read(source)?;
    scene.missing.first().cloned().map_or(Ok(()), Err)?;
    let battle = Battle::new(&scene.opening);
    Script::parse(&scene, battle.world())?;
    let map = battle.world().board(MapId::default()).map();
    let size = format!("{} by {} squares", map.width, map.height);
    Ok(if scene.source.is_json() {
        let picture = if map.picture.is_some() { "a" } else { "no" };
        format!(
            "a map of {size}, with {} walls, {} doors and {picture} picture",
            map.walls.len(),
            map.doors.len()
        )
    } else {
        format!(
            "a scene of {} creatures on {size}, under {}",
            scene.opening.creatures.len(),
            battle.world().rules().name
        )
    })
}
