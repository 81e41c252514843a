//! Which part of the map is in view.

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align2, Context, CursorIcon, Key, PointerButton, Pos2, Sense, emath::TSTransform,
};

use super::{
    Ping,
    canvas::{self, block},
};
use crate::{
    app::{
        Step,
        keys::tapped,
        layout::Layout,
        redraw::Awake,
        stage::{Beat, Cut, Stage, focus},
    },
    battle::{Creature, Lookup},
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Viewport {
        centre: Pos2::ZERO,
        scale: 48.0,
        frame: egui::Rect::ZERO,
        heading_for: None,
        untouched: true,
        is_fixed: false,
    });
    app.add_systems(Update, (frame_the_battle, follow_the_action).chain().in_set(Step::Animate));
}

/// Map positions are in squares, with y down.
#[derive(Resource, Clone, Copy)]
pub(in crate::app) struct Viewport {
    centre: Pos2,
    /// Points to a square.
    pub scale: f32,
    /// The part of the screen that shows the map.
    pub frame: egui::Rect,
    heading_for: Option<Pos2>,
    /// Until someone pans or zooms, the view keeps fitting itself to the window.
    untouched: bool,
    /// Miniatures may be standing on the screen, so it never zooms, and moves only when told to.
    is_fixed: bool,
}

/// The most points to a square.
const CLOSEST: f32 = 220.0;
/// If the whole map would be smaller than this, the view opens on the creatures.
const LEGIBLE_SCALE: f32 = 34.0;
/// And then it is as near to this as leaves them all in view.
const COMFORTABLE_SCALE: f32 = 48.0;

impl Viewport {
    pub fn to_screen(self) -> TSTransform {
        TSTransform::new(self.frame.center().to_vec2() - self.centre.to_vec2() * self.scale, self.scale)
    }

    /// The squares in view.
    pub fn visible(&self) -> egui::Rect {
        self.to_screen().inverse() * self.frame
    }

    /// With none, it is free again, and fits itself afresh.
    pub fn fix_scale(&mut self, scale: Option<f32>) {
        if std::mem::replace(&mut self.is_fixed, scale.is_some()) != scale.is_some() {
            (self.frame, self.untouched) = (egui::Rect::ZERO, true);
        }
        self.scale = scale.unwrap_or(self.scale);
    }

    /// Pans with these buttons, and zooms with the wheel. Returns the map's response, and the
    /// pointer if it is over the map.
    pub fn obey_pointer(
        &mut self,
        ctx: &Context,
        stage: &Stage,
        pans: &[PointerButton],
    ) -> (egui::Response, Option<Pos2>) {
        let area = egui::Area::new("map".into())
            .order(egui::Order::Background)
            .fixed_pos(self.frame.min)
            .constrain(false);
        let response = area.show(ctx, |ui| ui.allocate_rect(self.frame, Sense::CLICK | Sense::DRAG)).inner;
        if pans.iter().any(|&button| response.dragged_by(button)) {
            self.pan(response.drag_delta());
            ctx.set_cursor_icon(CursorIcon::Grabbing);
        }
        let pointer =
            response.hover_pos().or(response.interact_pointer_pos()).filter(|&at| self.frame.contains(at));
        let zoom = ctx.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
        if let Some(at) = pointer.filter(|_| zoom != 1.0 && !self.is_fixed) {
            self.zoom(zoom, at, stage);
        }
        if tapped(ctx, Key::F) && !self.is_fixed {
            self.fit(stage);
        }
        (response, pointer)
    }

    fn pan(&mut self, points: egui::Vec2) {
        self.centre -= points / self.scale;
        (self.heading_for, self.untouched) = (None, false);
    }

    /// The spot under `pointer` stays there.
    fn zoom(&mut self, factor: f32, pointer: Pos2, stage: &Stage) {
        let spot = self.to_screen().inverse() * pointer;
        self.scale = (self.scale * factor).max(self.scale_to_fit(bounds(stage)) / 2.0).min(CLOSEST);
        self.pan(pointer - self.to_screen() * spot);
    }

    /// Shows the whole map.
    fn fit(&mut self, stage: &Stage) {
        self.scale = self.scale_to_fit(bounds(stage)).min(CLOSEST);
        self.pan((self.centre - bounds(stage).center()) * self.scale);
    }

    fn scale_to_fit(&self, area: egui::Rect) -> f32 {
        (self.frame.size() / area.size()).min_elem()
    }

    pub fn bring_into_view(&mut self, area: egui::Rect, stage: &Stage) {
        let wanted = area.expand(1.5).intersect(bounds(stage)).shrink(0.05);
        if !self.visible().contains_rect(wanted) {
            self.heading_for = Some(self.filling_the_frame(area.center(), stage));
        }
    }

    /// A place for a dialog, on the other side of the map from a creature.
    pub fn clear_of(&self, who: Option<Creature>) -> (Align2, Pos2) {
        let on_the_left = who.is_none_or(|who| block(who.space().footprint()).center().x <= self.centre.x);
        let corner = if on_the_left { Align2::RIGHT_BOTTOM } else { Align2::LEFT_BOTTOM };
        (corner, corner.pos_in_rect(&self.frame.shrink(16.0)))
    }

    /// The centre nearest to `wanted` that shows as little as can be of what is beyond the map.
    fn filling_the_frame(&self, wanted: Pos2, stage: &Stage) -> Pos2 {
        let slack = (bounds(stage).size() - self.visible().size()).max(egui::Vec2::ZERO);
        egui::Rect::from_center_size(bounds(stage).center(), slack).clamp(wanted)
    }
}

fn bounds(stage: &Stage) -> egui::Rect {
    canvas::bounds(stage.board().map())
}

fn frame_the_battle(
    mut cuts: MessageReader<Cut>,
    layout: Res<Layout>,
    stage: Res<Stage>,
    mut view: ResMut<Viewport>,
) {
    let new_map = matches!(cuts.read().max(), Some(Cut::OtherMap | Cut::NewBattle));
    let resized = std::mem::replace(&mut view.frame, layout.map) != layout.map;
    if new_map || resized && view.untouched {
        let fit = |area| view.scale_to_fit(area);
        let here = stage.world().creatures().filter(|who| who.position().map == stage.map());
        let cast = here
            .map(|who| block(who.space().footprint()))
            .reduce(egui::Rect::union)
            .unwrap_or(bounds(&stage));
        let fitting = match fit(bounds(&stage)) {
            whole if whole >= LEGIBLE_SCALE => whole,
            whole => whole.max(fit(cast.expand(2.0)).clamp(LEGIBLE_SCALE / 2.0, COMFORTABLE_SCALE)),
        };
view.scale = if view.is_fixed { view.scale } else { fitting.min(CLOSEST / 2.0) };
        view.centre = view.filling_the_frame(cast.center(), &stage);
        (view.heading_for, view.untouched) = (None, true);
    }
}

fn follow_the_action(
    time: Res<Time>,
    (mut beats, mut pings): (MessageReader<Beat>, MessageReader<Ping>),
    stage: Res<Stage>,
    mut view: ResMut<Viewport>,
    mut awake: ResMut<Awake>,
) {
    let followed =
        beats.read().filter_map(|beat| focus(stage.world(), &beat.event)).filter(|_| !view.is_fixed);
    let bodies = followed.map(|who| (who.position().map, block(who.space().footprint())));
    let sights = bodies.chain(pings.read().map(|ping| (ping.map, egui::Rect::from_pos(ping.at))));
    if let Some((_, area)) = sights.filter(|&(map, _)| map == stage.map()).last() {
        view.bring_into_view(area, &stage);
    }
    if let Some(goal) = view.heading_for {
        view.centre = view.centre.lerp(goal, 1.0 - (-8.0 * time.delta_secs()).exp());
        view.heading_for = Some(goal).filter(|goal| goal.distance(view.centre) > 0.02);
        awake.stay();
    }
}
