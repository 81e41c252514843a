//! The card for the creature that is selected in the editor.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::Key,
};
use itertools::Itertools;

use super::form::{Form, Subject};
use crate::{
    app::{
        Layer, Screen,
        editor::{Editor, Request},
        entries::*,
        file_requests::FileRequest,
        keys::tapped,
        layout::Surface,
        map::Viewport,
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::{Lookup, Portrait},
    command::Cast,
    content::Condition,
    draft::{Amendment, Change},
    names::Name,
    rules,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show.in_set(Layer::Panels).run_if(in_state(Screen::Edit).and_then(not(resource_exists::<Form>))),
    );
}

fn show(
    surface: Res<Surface>,
    view: Res<Viewport>,
    stage: Res<Stage>,
    mut editor: ResMut<Editor>,
    mut commands: Commands,
) {
    let selected = stage.world().creatures().find(|who| Some(who.name()) == editor.selected.as_ref());
    let Some(who) = selected.filter(|who| who.position().map == stage.map()) else {
        return;
    };
    let keys = || editor.draft.keys_of(who.name()).unwrap_or_default();
    let with = |key: &str, value: Option<toml::Value>| {
        let mut keys = keys();
        _ = match value {
            Some(value) => keys.insert(key.into(), value),
            None => keys.remove(key),
        };
        Amendment::Keys(keys, Vec::new())
    };
    let (mut amendments, mut renamed, (pivot, at)) = (Vec::new(), None, view.clear_of(Some(who)));
    dialog(surface.ctx(), "inspector", pivot, at, RAISED, |ui| {
        ui.set_width(330.0);
        renamed = text_entry(ui, ("name", who.name().as_str()), who.name().as_str());
        ui.label(muted(format!(
            "{} HP · AC {} · {}",
            hit_points(who),
            rules::armor(who).class(),
            who.stats().speed
        )));
        controls(ui, |ui| {
            ui.label(muted("Side"));
            let known = stage.world().side_names().map(|(name, _)| name.clone());
            for side in ["party", "foes", "others"]
                .map(Name::new)
                .into_iter()
                .chain(known)
                .unique_by(|name| name.folded().to_owned())
            {
                let is_chosen = chip(ui, side.title(), side == *stage.world().side_name(who.side()));
                amendments.extend(is_chosen.then(|| with("side", Some(side.to_string().into()))));
            }
        });
        controls(ui, |ui| {
            let (mut is_hidden, mut is_a_hero) = (who.is(Condition::Hidden), who.identity().hero);
            if switch(ui, "Hidden", &mut is_hidden)
                .on_hover_text("The players do not see it until it is found")
                .clicked()
            {
                let conditions = who.conditions() ^ Condition::Hidden;
                let names = conditions.iter().map(|condition| condition.to_string()).collect_vec();
                amendments.push(with("conditions", (!names.is_empty()).then(|| names.into())));
            }
            let hero = switch(ui, "Hero", &mut is_a_hero)
                .on_hover_text("It lies dying at 0 HP, and goes on in a campaign");
            amendments.extend(hero.clicked().then_some(Amendment::Hero(is_a_hero)));
            if who.get::<Portrait>().is_some() {
                amendments.extend(chip(ui, "No picture", false).then(|| with("picture", None)));
            } else if chip(ui, "Picture…", false) {
                commands.write_message(FileRequest::BrowseForPortrait(who.name().clone()));
            }
        });
        controls(ui, |ui| {
            if chip(ui, "Figures and items…", false) {
                commands.insert_resource(Form::new(Subject::Creature(who.name().clone()), keys()).over(who));
            }
            amendments.extend(
                (chip(ui, "Remove", false) || tapped(ui.ctx(), Key::Delete)).then_some(Amendment::Remove),
            );
        });
    });
    amendments.extend(renamed.clone().map(|name| with("name", Some(name.into()))));
    for amendment in amendments {
        commands.write_message(Request::Change(Change::Amend(who.name().clone(), amendment)));
    }
    editor.selected = renamed.map(|name| Name::new(&name)).or(editor.selected.take());
}
