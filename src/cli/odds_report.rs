//! What `simulate` prints.

use std::collections::BTreeMap;

use bevy_ecs::world::World;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    battle::Lookup,
    command::Cast,
    grid::Place,
    odds::{Chance, Example, Series, Tally},
    table::Table,
};

/// The odds under one rule set.
pub struct Column<'a> {
    pub world: &'a World,
    pub tally: &'a Tally,
}

pub fn text(name: &str, series: Series, columns: &[Column]) -> String {
    let played = columns[0].tally.fights;
    let count = if played < series.fights { format!("stopped after {played}") } else { played.to_string() };
    let columns = columns.iter().map(Column::cells).collect_vec();
    // Something may be spent under one rule set only.
    let rows = columns.iter().flatten().map(|(row, _)| row).unique().sorted_by_key(|(section, _)| section);
    let rows = rows.collect_vec();
    let width = rows.iter().map(|(_, label)| label.chars().count()).max().unwrap_or_default();
    let line = |row: &Row| {
        let cells = columns.iter().map(|cells| {
            let width = cells.iter().map(|(_, cell)| cell.chars().count()).max().unwrap_or_default();
            let cell = cells.iter().find(|(other, _)| other == row).map_or("-", |(_, cell)| cell);
            format!("{cell:>width$}")
        });
        format!("{:width$}   {}", row.1, cells.format("   "))
    };
    let sections = rows.chunk_by(|a, b| a.0 == b.0).map(|rows| rows.iter().map(|row| line(row)).join("\n"));
    format!(
        "{name}: {count} fights, seed {}\n\n{}\n\n± is a 95% interval. A fight with no winner after {} rounds is a draw.",
        series.seed,
        sections.format("\n\n"),
        Table::ROUND_LIMIT
    )
}

pub fn json(name: &str, series: Series, columns: &[Column]) -> Value {
    json!({
        "scene": name,
        "seed": series.seed,
        "round_limit": Table::ROUND_LIMIT,
        "interrupted": columns[0].tally.fights < series.fights,
        "results": columns.iter().map(Column::json).collect_vec(),
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Section {
    Outcome,
    Heroes,
    Spent,
    Examples,
}

type Row = (Section, String);

impl Column<'_> {
    fn cells(&self) -> Vec<(Row, String)> {
        let (Self { world, tally }, mut cells) = (self, Vec::new());
        let mut put = |section, label: String, cell: String| cells.push(((section, label), cell));
        put(Section::Outcome, "Rules".into(), world.rules().name.to_string());
        for (name, side) in world.side_names() {
            put(Section::Outcome, format!("Won by {name}"), tally.wins(side).to_string());
        }
        put(Section::Outcome, "Drawn".into(), tally.draws().to_string());
        put(Section::Outcome, "Mean rounds".into(), format!("{:.1}", tally.mean_rounds()));
        for who in world.creatures() {
            let name = who.name();
            if who.identity().hero {
                put(Section::Heroes, format!("{name} drops"), tally.drops(who.id).to_string());
                put(Section::Heroes, format!("{name} dies"), tally.dies(who.id).to_string());
                put(Section::Spent, format!("{name} loses HP"), format!("{:.1}", tally.mean_hp_lost(who.id)));
            }
            for (resource, mean) in tally.mean_spent(who.id) {
                put(Section::Spent, format!("{name} uses {resource}"), format!("{mean:.2}"));
            }
        }
        for (example, seed) in self.seeds() {
            put(Section::Examples, format!("Seed of the {example} fight"), seed.to_string());
        }
        cells
    }

    fn json(&self) -> Value {
        let Self { world, tally } = self;
        let by_side = |figure: fn(Chance) -> Value| -> Value {
            world.side_names().map(|(name, side)| (name.to_string(), figure(tally.wins(side)))).collect()
        };
        let creatures = world.creatures().map(|who| {
            let spent = tally.mean_spent(who.id).map(|(resource, mean)| (resource.to_string(), mean));
            json!({
                "name": who.name(),
                "side": world.side_name(who.side()),
                "hero": who.identity().hero,
                "dropped": tally.drops(who.id).times,
                "died": tally.dies(who.id).times,
                "mean_hp_lost": tally.mean_hp_lost(who.id),
                "mean_spent": spent.collect::<Value>(),
            })
        });
        let falls = tally.falls.iter().map(|(&(map, square, side), count)| {
            json!({ "at": world.place_name(Place { map, square }), "side": world.side_name(side), "count": count })
        });
        json!({
            "rules": world.rules().name,
            "fights": tally.fights,
            "wins": by_side(|wins| wins.times.into()),
            "draws": tally.draws().times,
            "intervals": by_side(|wins| wins.interval().into()),
            "mean_rounds": tally.mean_rounds(),
            "rounds": tally.rounds,
            "creatures": creatures.collect_vec(),
            "falls": falls.collect_vec(),
            "seeds": self.seeds().map(|(example, seed)| (example.to_string(), seed)).collect::<BTreeMap<_, _>>(),
        })
    }

    fn seeds(&self) -> impl Iterator<Item = (Example, u64)> {
        Example::ALL.iter().filter_map(|&example| Some((example, self.tally.seed_of(example)?)))
    }
}
