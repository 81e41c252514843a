//! The tools at the map's edge. While one is in hand it has the left button to itself.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Context, CursorIcon, Key, Pos2, Ui, vec2},
};

use super::{
    Ping,
    pointer::{self, Pointer},
    wish::square_at,
};
use crate::{
    app::{
        Layer, Screen, Step, icons, in_play_or_replay,
        keys::tapped,
        layout::{Layout, Surface},
        stage::{Cut, Stage},
        theme::*,
        widgets::*,
    },
    grid::Square,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Toolbox>();
    app.add_systems(Update, put_away.in_set(Step::Animate));
    app.add_systems(
        EguiPrimaryContextPass,
        (
            take_the_pointer.in_set(Layer::Pointer).after(pointer::sense).before(pointer::cycle_tokens),
            show.in_set(Layer::Panels),
        )
            .run_if(in_play_or_replay),
    );
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Ruler,
    Template,
    Ping,
    Hand,
    Reveal,
    Conceal,
}

#[derive(Resource, Default)]
pub(super) struct Toolbox {
    tool: Option<Tool>,
    /// The pointer this frame, in squares.
    pub spot: Option<Pos2>,
    /// From a press to its release; or if that was on the same square, to the next click.
    pub from: Option<Pos2>,
    /// The button is down, or has just come up.
    pub is_down: bool,
    pub released: bool,
    /// The ruler stays where it was last laid.
    pub measured: Option<[Square; 2]>,
}

const TOOLS: [(Tool, Key, &str, &str); 6] = [
    (Tool::Ruler, Key::M, icons::RULER, "Ruler"),
    (Tool::Template, Key::T, icons::CIRCLE_DASHED, "Lay a template, which the players see"),
    (Tool::Ping, Key::P, icons::BROADCAST, "Ping a spot for the players"),
    (Tool::Hand, Key::G, icons::HAND_GRABBING, "The GM's hand: move any token freely, or work any door"),
    (Tool::Reveal, Key::R, icons::EYE, "Reveal the map to the players"),
    (Tool::Conceal, Key::H, icons::EYE_SLASH, "Hide it from them"),
];

impl Toolbox {
    pub fn holding(tool: Option<Tool>) -> Self {
        Self { tool, ..default() }
    }

    pub fn tool(&self) -> Option<Tool> {
        self.tool
    }

    pub fn square(&self) -> Option<Square> {
        self.spot.map(square_at)
    }

    /// The squares at both ends of the gesture so far, and whether it has just ended.
    pub fn gesture(&mut self) -> Option<([Square; 2], bool)> {
        let ends = [square_at(self.from?), self.square()?];
        let has_ended = self.released && ends[0] != ends[1];
        self.from.take_if(|_| has_ended);
        Some((ends, has_ended))
    }
}

/// A run condition.
pub(super) fn in_hand(tools: &'static [Tool]) -> impl Fn(Res<Toolbox>) -> bool + Clone {
    move |toolbox| toolbox.tool.is_some_and(|tool| tools.contains(&tool))
}

/// A strip for the settings of the tool in hand.
pub(super) fn options(ctx: &Context, layout: &Layout, contents: impl FnOnce(&mut Ui)) {
    strip(ctx, "tool options", Align2::RIGHT_TOP, layout.map.right_top() + vec2(-6.0, 48.0), contents);
}

fn put_away(mut cuts: MessageReader<Cut>, screen: Res<State<Screen>>, mut toolbox: ResMut<Toolbox>) {
    match cuts.read().max() {
        _ if screen.is_changed() => *toolbox = default(),
        Some(Cut::OtherCast | Cut::NewBattle) => *toolbox = default(),
        Some(Cut::OtherMap) => toolbox.from = None,
        Some(Cut::SameMap) | None => {}
    }
}

fn take_the_pointer(
    surface: Res<Surface>,
    stage: Res<Stage>,
    mut pointer: ResMut<Pointer>,
    mut toolbox: ResMut<Toolbox>,
    mut pings: MessageWriter<Ping>,
) {
    let ctx = surface.ctx();
    let ping = |at| Ping { map: stage.map(), at };
    pings.write_batch(pointer.spot.filter(|_| tapped(ctx, Key::P)).map(ping));
    toolbox.tool.take_if(|_| tapped(ctx, Key::Escape));
    let Some(tool) = toolbox.tool else { return *toolbox = default() };

    let spot = std::mem::take(&mut *pointer).spot;
    let (pressed, released) =
        ctx.input(|input| (input.pointer.primary_pressed(), input.pointer.primary_released()));
    let pressed = pressed && spot.is_some();
    let was_down = toolbox.is_down || pressed;
    let from = toolbox.from.or(spot.filter(|_| pressed));
    *toolbox =
        Toolbox { spot, from, is_down: was_down && !released, released: was_down && released, ..*toolbox };
    if spot.is_some() {
        ctx.set_cursor_icon(if tool == Tool::Hand { CursorIcon::Grab } else { CursorIcon::Crosshair });
    }
    if let Some(at) = spot.filter(|_| tool == Tool::Ping && toolbox.released) {
        pings.write(ping(at));
        *toolbox = default();
    }
}

fn show(
    surface: Res<Surface>,
    layout: Res<Layout>,
    stage: Res<Stage>,
    screen: Res<State<Screen>>,
    mut toolbox: ResMut<Toolbox>,
) {
    let ctx = surface.ctx();
    let may_edit = *screen == Screen::Play && stage.is_for_the_gm();
    let at = layout.map.right_top() + vec2(-6.0, 6.0);
    egui::Area::new("tools".into()).pivot(Align2::RIGHT_TOP).fixed_pos(at).fade_in(false).show(ctx, |ui| {
        floating(RAISED).inner_margin(3).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.horizontal(|ui| {
                for (tool, key, icon, tip) in TOOLS.into_iter().take(if may_edit { TOOLS.len() } else { 3 }) {
                    let is_held = toolbox.tool == Some(tool);
                    let button = icon_tile(ui, icon, 28.0, true, is_held)
                        .on_hover_text(format!("{tip} ({})", key.name()));
                    if button.clicked() || tapped(ctx, key) {
                        *toolbox = Toolbox::holding((!is_held).then_some(tool));
                    }
                }
            });
        });
    });
}
