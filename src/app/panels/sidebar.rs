//! The log, a creature's sheet, the odds or the rules, and the command bar under them.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align},
};

use super::{
    bestiary::Bestiary, command_bar::CommandBar, log::LogList, odds, rule_editor::RuleEditor,
    sheet::show_sheet,
};
use crate::{
    app::{
        Layer, Screen, in_play_or_replay,
        layout::{Layout, Surface},
        map::Aim,
        odds::{Odds, Shown},
        playback::Transport,
        session::Intent,
        settings::Settings,
        stage::Stage,
        widgets::*,
    },
    battle::{Lookup, Sides},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_play_or_replay));
}

#[derive(Default)]
struct Sidebar {
    tab: Tab,
    command_bar: CommandBar,
    log: LogList,
    bestiary: Bestiary,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
enum Tab {
    #[default]
    Log,
    Sheet,
    Bestiary,
    Odds,
    Rules,
}

fn show(
    (surface, layout): (Res<Surface>, Res<Layout>),
    (stage, screen): (Res<Stage>, Res<State<Screen>>),
    mut aim: ResMut<Aim>,
    (mut intents, mut transport): (MessageWriter<Intent>, MessageWriter<Transport>),
    mut editor: RuleEditor,
    (mut odds, mut settings): (ResMut<Odds>, ResMut<Settings>),
    mut sidebar: Local<Sidebar>,
) {
    let world = stage.world();
    odds.shown = match sidebar.tab {
        Tab::Odds => Shown::Whole,
        _ if settings.odds_in_view && stage.is_for_the_gm() => Shown::Brief,
        _ => Shown::Nothing,
    };
    panel(surface.ctx(), "sidebar", layout.sidebar, egui::Layout::bottom_up(Align::Min), |ui| {
        if *screen == Screen::Play {
            intents.write_batch(sidebar.command_bar.show(ui, world).map(Intent::Type));
        }
        if odds.shown == Shown::Brief && odds::show_brief(ui, &stage, &odds) {
            sidebar.tab = Tab::Odds;
        }
        if sidebar.tab == Tab::Odds && stage.is_for_the_gm() {
            switch(ui, "Keep them in view under the other tabs", &mut settings.odds_in_view);
        }
        ui.with_layout(egui::Layout::top_down(Align::Min), |ui| {
            tabs(ui, &mut sidebar.tab, 14.0);
            match (sidebar.tab, screen.get()) {
                (Tab::Log, Screen::Replay) => {
                    transport.write_batch(sidebar.log.show_whole(ui, &stage).map(Transport::Seek));
                    return;
                }
                (Tab::Log, _) => return sidebar.log.show_so_far(ui, &stage),
                _ => {}
            }
            if sidebar.tab == Tab::Bestiary {
                // A replay has no sides to add to.
                let sides = (*screen == Screen::Play && stage.is_for_the_gm())
                    .then(|| &world.resource::<Sides>()[..]);
                if let Some((_, arrival)) =
                    sidebar.bestiary.show(ui, world.rules().base, || stage.snapshot(), sides)
                {
                    *aim = Aim::placing(arrival);
                }
                return;
            }
            if sidebar.tab == Tab::Rules {
                editor.show_presets_and_buttons(ui, world.rules());
            }
            let scrolling = egui::ScrollArea::vertical().id_salt(sidebar.tab as u8).auto_shrink(false);
            scrolling.show(ui, |ui| match sidebar.tab {
                Tab::Log | Tab::Bestiary => {}
                Tab::Odds => odds::show_whole(ui, &stage, &odds),
                Tab::Rules => editor.show_switches(ui),
                Tab::Sheet => match aim.selected.map(|who| world.creature(who)).or(world.acting()) {
                    Some(who) if who.is_a_stranger() || !who.is_present() => {
                        _ = ui.label(muted("Only the GM knows its figures."))
                    }
                    Some(who) => show_sheet(ui, who),
                    None => drop(ui.label(muted("Click a token to see its sheet."))),
                },
            });
        });
    });
}
