//! Which part of the map is in view, and the camera that follows it.

use bevy::{prelude::*, transform::TransformSystems};
use bevy_egui::{
    EguiPostUpdateSet,
    egui::{self, Align2, Pos2, emath::TSTransform, pos2, vec2},
};

use super::canvas::block;
use crate::{
    app::{
        AtTheMap, Step,
        layout::Layout,
        redraw::Awake,
        stage::{Beat, Cut, Stage, focus},
    },
    battle::{Creature, Lookup},
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(View {
        centre: Pos2::ZERO,
        scale: 48.0,
        frame: egui::Rect::ZERO,
        heading_for: None,
        untouched: true,
    });
    app.add_systems(PreStartup, spawn_camera.before(bevy_egui::EguiStartupSet::InitContexts));
    app.add_systems(
        Update,
        (frame_the_battle, follow_the_action).chain().in_set(Step::Animate).run_if(in_state(AtTheMap)),
    );
    app.add_systems(
        PostUpdate,
        aim_camera.after(EguiPostUpdateSet::EndPass).before(TransformSystems::Propagate),
    );
}

/// Map positions are in squares, with y down. In Bevy's world, y is negated.
#[derive(Resource, Clone, Copy)]
pub(in crate::app) struct View {
    centre: Pos2,
    /// Points to a square.
    pub scale: f32,
    /// The part of the screen that shows the map.
    pub frame: egui::Rect,
    heading_for: Option<Pos2>,
    /// Until someone pans or zooms, the view keeps fitting itself to the window.
    untouched: bool,
}

/// The most points to a square.
const CLOSEST: f32 = 220.0;
/// Below this a token's name cannot be read, so the view opens on the creatures and not the map.
const LEGIBLE_SCALE: f32 = 34.0;

impl View {
    pub fn to_screen(self) -> TSTransform {
        TSTransform::new(self.frame.center().to_vec2() - self.centre.to_vec2() * self.scale, self.scale)
    }

    /// The squares in view.
    pub fn visible(&self) -> egui::Rect {
        self.to_screen().inverse() * self.frame
    }

    pub fn pan(&mut self, points: egui::Vec2) {
        self.centre -= points / self.scale;
        (self.heading_for, self.untouched) = (None, false);
    }

    /// The spot under `pointer` stays there.
    pub fn zoom(&mut self, factor: f32, pointer: Pos2, stage: &Stage) {
        let spot = self.to_screen().inverse() * pointer;
        self.scale = (self.scale * factor).max(self.scale_to_fit(bounds(stage)) / 2.0).min(CLOSEST);
        self.pan(pointer - self.to_screen() * spot);
    }

    /// Shows the whole map.
    pub fn fit(&mut self, stage: &Stage) {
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
    let map = stage.board().map();
    egui::Rect::from_min_size(pos2(0.0, 0.0), vec2(map.width as f32, map.height as f32))
}

fn spawn_camera(mut commands: Commands) {
    // egui smooths its own edges.
    commands.spawn((Camera2d, Msaa::Off));
}

fn frame_the_battle(
    mut cuts: MessageReader<Cut>,
    layout: Res<Layout>,
    stage: Res<Stage>,
    mut view: ResMut<View>,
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
        view.scale = fit(bounds(&stage))
            .max(fit(cast.expand(2.0)).clamp(LEGIBLE_SCALE / 2.0, LEGIBLE_SCALE))
            .min(CLOSEST / 2.0);
        view.centre = view.filling_the_frame(cast.center(), &stage);
        (view.heading_for, view.untouched) = (None, true);
    }
}

fn follow_the_action(
    time: Res<Time>,
    mut beats: MessageReader<Beat>,
    stage: Res<Stage>,
    mut view: ResMut<View>,
    mut awake: ResMut<Awake>,
) {
    for who in beats
        .read()
        .filter_map(|beat| focus(stage.world(), &beat.event))
        .filter(|who| who.position().map == stage.map())
    {
        view.bring_into_view(block(who.space().footprint()), &stage);
    }
    if let Some(goal) = view.heading_for {
        view.centre = view.centre.lerp(goal, 1.0 - (-8.0 * time.delta_secs()).exp());
        view.heading_for = Some(goal).filter(|goal| goal.distance(view.centre) > 0.02);
        awake.stay();
    }
}

/// Runs after the egui pass, so the ground moves in the same frame as what is drawn on it.
fn aim_camera(
    view: Res<View>,
    layout: Res<Layout>,
    window: Single<&Window>,
    mut camera: Single<&mut Transform, With<Camera2d>>,
) {
    let centre = view.to_screen().inverse() * layout.screen.center();
    let squares_per_pixel = layout.screen.width() / window.width().max(1.0) / view.scale;
    **camera =
        Transform::from_xyz(centre.x, -centre.y, 0.0).with_scale(Vec2::splat(squares_per_pixel).extend(1.0));
}
