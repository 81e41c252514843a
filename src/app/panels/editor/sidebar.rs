//! The editor's tabs: the scene and its maps, the bestiary, the user's library, the odds and the rules.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align, Ui},
};
use toml::toml;

use super::{
    Importer,
    form::{Form, Subject},
};
use crate::{
    app::{
        Layer, Screen,
        editor::{Editor, Request, Tool},
        entries::*,
        file_requests::FileRequest,
        icons,
        layout::{Layout, Surface},
        notice::Notice,
        odds::{Odds, Shown},
        own_library::OwnLibrary,
        panels::{bestiary::Bestiary, odds, rule_editor::RuleEditor},
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::Lookup,
    command::Cast,
    draft::{Change, Kind, Recruits, Stroke},
    grid::{Light, Map, MapId},
    names::capitalize,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_state(Screen::Edit)));
}

#[derive(Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
enum Tab {
    #[default]
    Scene,
    Bestiary,
    Library,
    Odds,
    Rules,
}

fn show(
    (surface, layout): (Res<Surface>, Res<Layout>),
    (mut stage, mut editor): (ResMut<Stage>, ResMut<Editor>),
    (mut own, mut notice): (ResMut<OwnLibrary>, ResMut<Notice>),
    (mut rules, mut odds): (RuleEditor, ResMut<Odds>),
    mut commands: Commands,
    (mut tab, mut bestiary): (Local<Tab>, Local<Bestiary>),
) {
    if own.is_changed() {
        bestiary.stock(
            own.iter().flat_map(|own| &own.library.monsters).map(|(_, stats)| stats.clone()).collect(),
        );
    }
    odds.shown = if *tab == Tab::Odds { Shown::Whole } else { Shown::Brief };
    panel(surface.ctx(), "editor's sidebar", layout.sidebar, egui::Layout::bottom_up(Align::Min), |ui| {
        if odds.shown == Shown::Brief && odds::show_brief(ui, &stage, &odds) {
            *tab = Tab::Odds;
        }
        let ui = &mut ui.new_child(egui::UiBuilder::new().layout(egui::Layout::top_down(Align::Min)));
        tabs(ui, &mut *tab, 14.0);
        let scrolling = egui::ScrollArea::vertical().id_salt(*tab as u8).auto_shrink(false);
        match *tab {
            Tab::Scene => _ = scrolling.show(ui, |ui| scene(ui, &mut editor, &mut stage, &mut commands)),
            Tab::Bestiary => {
                let world = stage.world();
                let mut sides = ["party", "foes"].map(crate::names::Name::new).to_vec();
                sides.extend(
                    world
                        .side_names()
                        .map(|(name, _)| name.clone())
                        .filter(|name| !["party", "foes"].contains(&name.folded())),
                );
                if let Some((stats, arrival)) =
                    bestiary.show(ui, world.rules().base, || stage.snapshot(), Some(&sides))
                {
                    let base = stats.name.clone().unwrap_or_default().to_string();
                    let recruits = Recruits {
                        stats,
                        at: arrival.at,
                        count: arrival.count,
                        side: arrival.side,
                        needs: own.needed_by(&toml! { base = base }),
                    };
                    (editor.tool, editor.selected) = (Tool::Place(Box::new(recruits)), None);
                }
            }
            Tab::Library => _ = scrolling.show(ui, |ui| library(ui, &mut own, &mut notice, &mut commands)),
            Tab::Odds => _ = scrolling.show(ui, |ui| odds::show_whole(ui, &stage, &odds)),
            Tab::Rules => {
                rules.show_presets_and_buttons(ui, stage.world().rules());
                scrolling.show(ui, |ui| rules.show_switches(ui));
            }
        }
    });
}

fn scene(ui: &mut Ui, editor: &mut Editor, stage: &mut Stage, commands: &mut Commands) {
    let (scene, id, mut changes) = (editor.draft.scene(), stage.map(), Vec::new());
    ui.label(muted("Name"));
    changes.extend(
        text_entry(ui, "scene's name", &scene.name).map(|name| Change::Set("name", Some(name.into()))),
    );
    ui.label(muted("A few words about it"));
    let about = text_entry(ui, "about", scene.about.as_deref().unwrap_or_default());
    changes.extend(about.map(|about| Change::Set("about", (!about.is_empty()).then(|| about.into()))));
    ui.separator();
    let Some(region) = scene.opening.world.boards.get(id.index()) else { return };
    let (map, mut draw) = (region.board.map(), |stroke| changes.push(Change::Draw(id, stroke)));
    let (mut size, has_own_grid) = ([map.width, map.height], editor.draft.is_imported(id));
    row(ui, strong(region.name.title(), 15.0), muted(format!("{} by {}", map.width, map.height)));
    for (side, unit) in size.iter_mut().zip([" squares across", " squares down"]).filter(|_| !has_own_grid) {
        controls(ui, |ui| stepper(ui, side, 1..=Map::MAX_SIDE, unit));
    }
    if size != [map.width, map.height] {
        draw(Stroke::Resize(size));
    }
    controls(ui, |ui| {
        ui.label(muted("Light"));
        for &light in Light::ALL.iter().rev() {
            if chip(ui, capitalize(light.into()), region.light == light) {
                draw(Stroke::Set("light", Some(light.to_string().into())));
            }
        }
    });
    ui.add_space(4.0);
    if button(ui, "Use a map or picture…", false).clicked() {
        commands.write_message(FileRequest::BrowseForMap);
    }
    ui.label(muted("Or drop a Universal VTT, PNG, JPEG or WebP file on this window."));
    if map.picture.is_some()
        && !has_own_grid
        && button(ui, "Line up its grid", editor.tool == Tool::Align).clicked()
    {
        editor.tool = Tool::Align;
    }
    ui.separator();
    controls(ui, |ui| {
        changes.extend(chip(ui, "Add another map", false).then_some(Change::AddMap));
        changes.extend(
            (id != MapId::default() && chip(ui, "Remove this one", false)).then_some(Change::RemoveMap(id)),
        );
    });
    changes.into_iter().for_each(|change| _ = commands.write_message(Request::Change(change)));
}

fn library(ui: &mut Ui, own: &mut ResMut<OwnLibrary>, notice: &mut Notice, commands: &mut Commands) {
    ui.label(muted("Yours, for every scene. Heroes and monsters are at the top of the Bestiary tab."));
    let blanks = [
        ("Hero", Kind::Monster, toml! { name = "New hero" class = "fighter" level = 1 }),
        ("Monster", Kind::Monster, toml! { name = "New monster" cr = "1" }),
        ("Item", Kind::Item, toml! { name = "New item" }),
        ("Artifact", Kind::Item, toml! { name = "New artifact" artifact = true }),
    ];
    ui.horizontal_wrapped(|ui| {
        for (label, kind, keys) in blanks {
            if button(ui, &format!("+ {label}"), false).clicked() {
                commands.insert_resource(Form::new(Subject::Entry(kind, None), keys));
            }
        }
        if button(ui, "Import stat blocks…", false).clicked() {
            commands.insert_resource(Importer::default());
        }
    });
    ui.separator();
    let mut forgotten = None;
    for entry in own
        .iter()
        .flat_map(|own| own.entries())
        .filter(|entry| matches!(entry.kind, Kind::Monster | Kind::Item))
    {
        ui.horizontal(|ui| {
            let response = tile(ui, egui::vec2(ui.available_width() - 42.0, 34.0), true, false);
            let (left, icon) = (
                response.rect.left_center(),
                if entry.kind == Kind::Item { icons::PACKAGE } else { icons::PERSON },
            );
            ui.painter().text(
                left + egui::vec2(18.0, 0.0),
                egui::Align2::CENTER_CENTER,
                icon,
                solid_icon(16.0),
                MUTED,
            );
            fitted(
                ui.painter(),
                left + egui::vec2(36.0, 0.0),
                egui::Align2::LEFT_CENTER,
                &entry.name().title(),
                bold(13.0),
                TEXT,
                response.rect.width() - 44.0,
            );
            if response.clicked() {
                commands.insert_resource(Form::new(
                    Subject::Entry(entry.kind, Some(entry.name())),
                    entry.keys.clone(),
                ));
            }
            egui::Popup::menu(&icon_tile(ui, icons::TRASH, 34.0, true, false)).show(|ui| {
                forgotten = forgotten
                    .take()
                    .or(chip(ui, "Delete it for good", false).then(|| (entry.kind, entry.name())));
            });
        });
    }
    if let Some((kind, name)) = forgotten
        && let Ok(own) = &mut own.0
    {
        own.forget(kind, &name).unwrap_or_else(|fault| notice.warn(fault));
    }
}
