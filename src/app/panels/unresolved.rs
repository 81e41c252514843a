//! "GM resolves": the quick buttons for whatever a spell or action has just left to the GM.

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};
use itertools::Itertools;

use crate::{
    app::{
        Layer,
        gm_tools::{Entries, GmTools},
        layout::Surface,
        map::Viewport,
        session::{Intent, Session, in_play},
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::{Lookup, Unresolved},
    command::{CreatureId, Edit},
    content::Ability,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_play));
}

/// How many of the nearest creatures can be picked, besides its own targets.
const NEAREST: usize = 8;

#[derive(Default)]
struct Desk {
    /// The place in the log of the card in hand, and what it left.
    matter: Option<(usize, Unresolved)>,
    done: bool,
    targets: Vec<CreatureId>,
    entries: Entries,
}

/// As in "WIS save" or "Wisdom saving throw".
fn save_named_in(note: &str) -> Option<Ability> {
    let (ability, _) = note.split(' ').tuple_windows().find(|(_, next)| next.starts_with("sav"))?;
    ability.get(..3)?.parse().ok()
}

fn show(
    surface: Res<Surface>,
    view: Res<Viewport>,
    stage: Res<Stage>,
    mut session: ResMut<Session>,
    mut intents: MessageWriter<Intent>,
    mut desk: Local<Desk>,
) {
    let (world, desk) = (stage.world(), &mut *desk);
    let this_turn = stage.cards().iter().enumerate().rev().take_while(|(_, card)| !card.is_marker());
    let latest = this_turn.filter_map(|(place, card)| Some((place, card.unresolved.as_ref()?))).next();
    if latest != desk.matter.as_ref().map(|(place, matter)| (*place, matter)) {
        desk.matter = latest.map(|(place, matter)| (place, matter.clone()));
        desk.targets = latest.map(|(_, matter)| matter.targets.clone()).unwrap_or_default();
        desk.entries.aptitude = latest
            .and_then(|(_, matter)| save_named_in(&matter.note))
            .map_or(desk.entries.aptitude, Into::into);
        desk.entries.dc = latest.and_then(|(_, matter)| matter.dc).map_or(desk.entries.dc, |dc| dc as i16);
        desk.done = false;
    }
    desk.targets.retain(|&target| world.living().any(|who| who.id == target));
    let open = latest.filter(|_| !desk.done && !session.table.is_waiting());
    // The computer waits for the GM too.
    session.bypass_change_detection().gm_is_busy = open.is_some();
    let Some((_, matter)) = open.filter(|_| stage.is_still()) else { return };
    let centre = matter.targets.first().map(|&who| world.creature(who)).or(world.acting());
    let (pivot, at) = view.clear_of(centre);
    dialog(surface.ctx(), "unresolved", pivot, at, BLUE, |ui| {
        ui.set_width(380.0);
        ui.label(strong(format!("GM resolves: {}", matter.name), 17.0));
        ui.label(muted(if matter.note.is_empty() {
            "Its cost and duration are kept. The rest is in the book."
        } else {
            &matter.note
        }));
        let nearest = world.living().k_smallest_by_key(NEAREST, |who| {
            (centre.and_then(|centre| world.distance(centre.space(), who.space())), who.id)
        });
        ui.horizontal_wrapped(|ui| {
            for who in matter.targets.iter().copied().chain(nearest.map(|who| who.id)).unique() {
                toggle(ui, world.creature(who).name().as_str(), who, &mut desk.targets);
            }
        });
        ui.add(egui::Separator::default());
        let mut tools = GmTools { world, targets: &desk.targets, chosen: None };
        tools.rolls(ui, &mut desk.entries, None);
        tools.hit_points(ui, &mut desk.entries);
        tools.conditions(ui, &mut desk.entries);
        if desk
            .targets
            .iter()
            .any(|&who| world.creature(who).statuses().iter().any(|status| status.gives.name == matter.name))
        {
            tools.edit(ui, &format!("End {}", matter.name), Edit::Dispel(matter.name.clone()));
        }
        intents.write_batch(tools.chosen.map(Intent::from));
        if main_button(ui, "Done", 36.0).clicked() {
            desk.done = true;
            intents.write(Intent::Resume);
        }
    });
}
