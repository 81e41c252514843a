//! The built-in monsters and heroes, searched by name, type and challenge rating.

use std::sync::Arc;

use bevy_egui::egui::{self, Align2, Ui, vec2};
use itertools::Itertools;

use super::sheet::{rank, show_sheet};
use crate::{
    app::{entries::stepper, icons, theme::*, widgets::*},
    battle::{CreatureState, Identity, Lookup, Sides, Snapshot, WorldState},
    command::{Arrival, CreatureId, Mould, SideId},
    content::{Base, Class, Library, StatBlock},
    grid::{Light, Place},
    names::{Name, capitalize, fold},
    rules::{MOST_AT_ONCE, Referee},
};

const ROW: f32 = 34.0;

#[derive(Default)]
pub(super) struct Bestiary {
    words: String,
    kind: Option<Name>,
    rank: Option<String>,
    /// The user's own, which come first.
    own: Vec<Arc<StatBlock>>,
    /// What is listed, and for which game.
    shelf: Option<(Base, Vec<Arc<StatBlock>>)>,
    /// One creature by itself, so that it has a sheet like any other.
    open: Option<Referee>,
    count: u8,
    side: Option<Name>,
}

impl Bestiary {
    pub fn stock(&mut self, own: Vec<Arc<StatBlock>>) {
        (self.own, self.shelf, self.open) = (own, None, None);
    }

    fn how_many(&mut self, ui: &mut Ui, sides: &[Name]) {
        self.count = self.count.max(1);
        stepper(ui, &mut self.count, 1..=MOST_AT_ONCE, " ×");
        option_menu(ui, "Its side", &mut self.side, sides.iter().cloned(), Name::title);
    }

    fn arrival(&self, stats: &StatBlock) -> (StatBlock, Arrival) {
        let (base, at) = (
            Mould::Bestiary(stats.name.clone().unwrap_or_default()),
            Place { map: Default::default(), square: Default::default() },
        );
        (stats.clone(), Arrival { base, at, count: self.count, side: self.side.clone() })
    }

    /// `scene` lends a map to whatever is looked at. Returns who is to be placed on it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        base: Base,
        scene: impl Fn() -> Snapshot,
        sides: Option<&[Name]>,
    ) -> Option<(StatBlock, Arrival)> {
        let Some(battle) = self.open.take().filter(|battle| battle.world().rules().base == base) else {
            let (_, shelf) = self
                .shelf
                .take()
                .filter(|shelf| shelf.0 == base)
                .unwrap_or_else(|| (base, [self.own.clone(), Library::on(base).bestiary()].concat()));
            self.filters(ui, &shelf);
            sides.into_iter().for_each(|sides| controls(ui, |ui| self.how_many(ui, sides)));
            let (clicked, dragged) = self.list(ui, &shelf);
            let arrival = dragged.filter(|_| sides.is_some()).map(|stats| self.arrival(stats));
            self.open = clicked.map(|stats| alone(stats, scene()));
            self.shelf = Some((base, shelf));
            return arrival;
        };
        let (monster, mut back, mut arrival) = (battle.world().creature(CreatureId::default()), false, None);
        controls(ui, |ui| {
            back = chip(ui, "← All", false);
            if let Some(sides) = sides {
                self.how_many(ui, sides);
                arrival = chip(ui, "Add", true).then(|| self.arrival(monster.stats()));
            }
        });
        let mut level = monster.stats().level();
        if base == Base::OldSchool && monster.stats().is_a_hero() {
            ui.add(egui::Slider::new(&mut level, 1..=Class::HIGHEST_LEVEL).text("Level"));
        }
        egui::ScrollArea::vertical()
            .id_salt(monster.name().folded())
            .auto_shrink(false)
            .show(ui, |ui| show_sheet(ui, monster));
        let relevelled = (level != monster.stats().level())
            .then(|| alone(&Class::of(monster.stats()).at_level(level), scene()));
        self.open = relevelled.or(Some(battle)).filter(|_| !back);
        arrival
    }

    fn filters(&mut self, ui: &mut Ui, shelf: &[Arc<StatBlock>]) {
        let all = || shelf.iter();
        ui.add(
            egui::TextEdit::singleline(&mut self.words)
                .hint_text(muted("Search by name"))
                .margin(6)
                .desired_width(f32::INFINITY),
        );
        controls(ui, |ui| {
            let kinds = all()
                .map(|stats| stats.kind.clone())
                .unique_by(|kind| kind.folded().to_owned())
                .sorted_by(|a, b| a.folded().cmp(b.folded()));
            option_menu(ui, "Any type", &mut self.kind, kinds, Name::title);
            let ranks = all()
                .sorted_by_key(|stats| (rank(stats).is_some(), stats.cr.as_deref().copied(), stats.level))
                .map(|stats| strength(stats))
                .dedup();
            option_menu(ui, "Any strength", &mut self.rank, ranks, String::clone);
        });
    }

    /// The one that was clicked, and the one that has been picked up.
    fn list<'a>(
        &self,
        ui: &mut Ui,
        shelf: &'a [Arc<StatBlock>],
    ) -> (Option<&'a StatBlock>, Option<&'a StatBlock>) {
        let words = fold(&self.words);
        let matches = |(name, stats): &(&Name, &StatBlock)| {
            words.split(' ').all(|word| name.folded().contains(word))
                && self.kind.as_ref().is_none_or(|kind| *kind == stats.kind)
                && self.rank.as_ref().is_none_or(|rank| *rank == strength(stats))
        };
        let found = shelf
            .iter()
            .filter_map(|stats| Some((stats.name.as_ref()?, &**stats)))
            .filter(matches)
            .collect_vec();
        ui.label(muted(format!("{} of {}", found.len(), shelf.len())));
        ui.spacing_mut().item_spacing.y = 3.0;
        let rows =
            egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, found.len(), |ui, shown| {
                let rows = found[shown]
                    .iter()
                    .map(|&(name, stats)| (entry(ui, name.as_str(), stats), stats))
                    .collect_vec();
                let first = |is_it: fn(&egui::Response) -> bool| {
                    rows.iter().find(|(response, _)| is_it(response)).map(|&(_, stats)| stats)
                };
                (first(egui::Response::clicked), first(egui::Response::drag_started))
            });
        rows.inner
    }
}

fn strength(stats: &StatBlock) -> String {
    rank(stats).unwrap_or("Hero".into())
}

fn entry(ui: &mut Ui, name: &str, stats: &StatBlock) -> egui::Response {
    let response = tile(ui, vec2(ui.available_width(), ROW), true, false).interact(egui::Sense::DRAG);
    let (painter, rect) = (ui.painter(), response.rect.shrink2(vec2(10.0, 0.0)));
    painter.text(rect.left_center(), Align2::LEFT_CENTER, icons::monster(stats), solid_icon(16.0), MUTED);
    let rank = painter.text(rect.right_center(), Align2::RIGHT_CENTER, strength(stats), regular(12.0), MUTED);
    fitted(
        painter,
        rect.left_center() + vec2(26.0, 0.0),
        Align2::LEFT_CENTER,
        &capitalize(name),
        bold(13.0),
        TEXT,
        rank.left() - rect.left() - 32.0,
    );
    response
}

fn alone(stats: &StatBlock, mut scene: Snapshot) -> Referee {
    scene.world.boards.0.iter_mut().for_each(|region| region.light = Light::Bright);
    let mut stats = stats.clone();
    Library::on(scene.world.rules.base).complete(&mut stats).expect("the tests read every built-in asset");
    let identity = Identity {
        id: CreatureId::default(),
        name: Name::new(&stats.name.clone().unwrap_or_default().title()),
        side: SideId::new((!stats.is_a_hero()).into()),
        hero: false,
    };
    let creature = CreatureState::fresh(
        identity,
        Arc::new(stats),
        Place { map: Default::default(), square: Default::default() }.into(),
    );
    let world = WorldState::new(
        scene.world.rules,
        Sides(["party", "foes"].map(Name::new).into()),
        scene.world.boards,
    );
    Referee::new(&Snapshot { creatures: vec![creature], items: Vec::new(), world })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        files::{Scene, Source},
        table::Table,
    };

    #[test]
    fn every_entry_has_a_sheet() {
        let scene = Scene::read(Source::new("empty.toml", "map.size = [4, 4]")).unwrap();
        let (table, ctx) = (Table::set(&scene, Some(1)), egui::Context::default());
        ctx.set_fonts(fonts());
        for entry in crate::content::bestiary().entries() {
            let mut panel =
                Bestiary { open: Some(alone(entry.get(), table.snapshot())), ..Bestiary::default() };
            let mut drawn = ctx.run_ui(Default::default(), |ui| {
                drop(panel.show(ui, Base::FifthEdition, || table.snapshot(), None))
            });
            drawn.textures_delta.clear();
            let is_its_name = |shape: &egui::Shape| matches!(shape, egui::Shape::Text(text) if fold(text.galley.text()) == fold(entry.name));
            assert!(drawn.shapes.iter().any(|clipped| is_its_name(&clipped.shape)), "{}", entry.name);
        }
    }
}
