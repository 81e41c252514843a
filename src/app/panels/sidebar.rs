//! The log, a creature's sheet or the rules, and the command bar under them.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align, Key, Sense, Ui},
};

use super::{
    bestiary::Bestiary,
    log::{CardHeights, show_log},
    rule_editor::RuleEditor,
    sheet::show_sheet,
};
use crate::{
    app::{
        Layer, Screen, keys::typed, layout::Layout, map::Aim, session::Intent, stage::Stage, theme::*,
        widgets::*,
    },
    battle::{Lookup, Sides},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels));
}

#[derive(Default)]
struct Sidebar {
    tab: Tab,
    line: String,
    heights: CardHeights,
    bestiary: Bestiary,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, strum::Display)]
enum Tab {
    #[default]
    Log,
    Sheet,
    Bestiary,
    Rules,
}

fn show(
    (mut contexts, layout): (EguiContexts, Res<Layout>),
    stage: Res<Stage>,
    mut aim: ResMut<Aim>,
    screen: Res<State<Screen>>,
    mut intents: MessageWriter<Intent>,
    mut editor: RuleEditor,
    mut sidebar: Local<Sidebar>,
) -> Result {
    let world = stage.world();
    panel(contexts.ctx_mut()?, "sidebar", layout.sidebar, egui::Layout::bottom_up(Align::Min), |ui| {
        if *screen == Screen::Play {
            intents.write_batch(command_bar(ui, &mut sidebar.line).map(Intent::Type));
        }
        ui.with_layout(egui::Layout::top_down(Align::Min), |ui| {
            tabs(ui, &mut sidebar.tab);
            if sidebar.tab == Tab::Bestiary {
                // A replay has no sides to add to.
                let sides = (*screen == Screen::Play).then(|| &world.resource::<Sides>()[..]);
                if let Some(arrival) = sidebar.bestiary.show(ui, || stage.snapshot(), sides) {
                    *aim = Aim::placing(arrival);
                }
                return;
            }
            if sidebar.tab == Tab::Rules {
                editor.show_presets_and_buttons(ui, world.rules());
            }
            let scrolling = egui::ScrollArea::vertical().id_salt(sidebar.tab as u8).auto_shrink(false);
            scrolling.stick_to_bottom(sidebar.tab == Tab::Log).show(ui, |ui| match sidebar.tab {
                Tab::Log => show_log(ui, &stage, &mut sidebar.heights),
                Tab::Bestiary => {}
                Tab::Rules => editor.show_switches(ui),
                Tab::Sheet => match aim.selected.map(|who| world.creature(who)).or(world.acting()) {
                    Some(who) => show_sheet(ui, who),
                    None => drop(ui.label(muted("Click a token to see its sheet."))),
                },
            });
        });
    });
    Ok(())
}

fn tabs(ui: &mut Ui, current: &mut Tab) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 20.0;
        for tab in [Tab::Log, Tab::Sheet, Tab::Bestiary, Tab::Rules] {
            let text = strong(tab.to_string(), 14.0).color(if tab == *current { GOLD } else { MUTED });
            if ui
                .add(egui::Label::new(text).sense(Sense::CLICK))
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .clicked()
            {
                *current = tab;
            }
        }
    });
    ui.add_space(2.0);
}

/// Returns a line when Enter is pressed.
fn command_bar(ui: &mut Ui, line: &mut String) -> Option<String> {
    let summoned = typed(ui.ctx(), "/");
    let field =
        egui::TextEdit::singleline(line).hint_text(muted("/ type a command")).margin(egui::vec2(10.0, 8.0));
    let response = ui.add(field.desired_width(f32::INFINITY));
    if summoned {
        response.request_focus();
    }
    let entered = response.lost_focus() && ui.input_mut(|input| input.consume_key(default(), Key::Enter));
    entered.then(|| std::mem::take(line))
}
