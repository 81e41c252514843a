//! The editor's tools on the map: what a press, a drag and a release mean to each.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Pos2},
};
use itertools::{Itertools, iproduct};

use super::{
    aim::Aim,
    canvas::{Canvas, Easel, block, bounds, spot},
    pointer::creature_at,
};
use crate::{
    app::{
        Layer, Screen,
        editor::{Editor, Request, Tool},
        keys::tapped,
        map::{scenery::shade, wish::square_at},
        stage::Stage,
        theme::*,
    },
    battle::Lookup,
    draft::{Alignment, Amendment, Change, Line, Recruits, Stroke},
    files::{OpeningKind, opening_square},
    grid::{Map, Place, Point, Segment, Square},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, work.in_set(Layer::Labels).run_if(in_state(Screen::Edit)));
}

/// In squares, how near a click must be to an opening.
const NEAR: f32 = 0.8;

/// Where the pointer has been since its button went down, in squares.
#[derive(Default)]
struct Gesture {
    trail: Vec<Pos2>,
    /// The first of the two clicks that line a picture up.
    corner: Option<Pos2>,
}

fn work(
    easel: Easel,
    stage: Res<Stage>,
    mut editor: ResMut<Editor>,
    mut aim: ResMut<Aim>,
    mut requests: MessageWriter<Request>,
    mut gesture: Local<Gesture>,
) {
    let canvas = easel.canvas();
    let ctx = canvas.painter.ctx();
    aim.selected =
        stage.world().creatures().find(|who| Some(who.name()) == editor.selected.as_ref()).map(|who| who.id);
    if tapped(ctx, egui::Key::Escape) {
        (editor.tool, editor.selected, *gesture) = default();
    }
    gesture.corner.take_if(|_| editor.tool != Tool::Align);
    let here = canvas.pointer();
    let (pressed, released) =
        ctx.input(|input| (input.pointer.primary_pressed(), input.pointer.primary_released()));
    if pressed && !egui::Popup::is_any_open(ctx) || !gesture.trail.is_empty() {
        gesture.trail.extend(here);
    }
    // Creatures are dragged in from a panel, so their gesture has no beginning on the map.
    let is_done = released && (!gesture.trail.is_empty() || matches!(editor.tool, Tool::Place(_)));
    let trail = if gesture.trail.is_empty() { Vec::from_iter(here) } else { gesture.trail.clone() };
    if released {
        gesture.trail.clear();
    }
    if !trail.is_empty() && editor.leaving.is_none() {
        let mut hand = Hand { canvas: &canvas, stage: &stage, trail: &trail, is_done };
        requests.write_batch(
            hand.apply(&mut editor, &mut gesture.corner).filter(|_| is_done).map(Request::Change),
        );
    }
}

struct Hand<'a> {
    canvas: &'a Canvas,
    stage: &'a Stage,
    /// It is never empty.
    trail: &'a [Pos2],
    is_done: bool,
}

impl Hand<'_> {
    /// Shows what letting go would do, and returns that.
    fn apply(&mut self, editor: &mut Editor, corner: &mut Option<Pos2>) -> Option<Change> {
        let (canvas, map) = (self.canvas, self.stage.board().map());
        let (from, to) = (self.trail[0], self.trail[self.trail.len() - 1]);
        let place = |square| Place { map: self.stage.map(), square };
        let stroke = match editor.tool.clone() {
            Tool::Select => {
                let who = creature_at(self.stage, from).map(|who| self.stage.world().creature(who));
                if self.is_done {
                    editor.selected = who.map(|who| who.name().clone());
                }
                let who = who.filter(|_| square_at(from) != square_at(to))?;
                let square = square_at(
                    block(who.position().square).center()
                        + (block(square_at(to)).min - block(square_at(from)).min),
                );
                self.mark(who.space().at(square).footprint().squares(), GOLD);
                return Some(Change::Amend(who.name().clone(), Amendment::Move(place(square))));
            }
            Tool::Place(recruits) => {
                self.mark([square_at(to)], GOLD);
                let name = recruits.stats.name.clone().unwrap_or_default().title();
                canvas.label(
                    block(square_at(to)).center_bottom(),
                    &format!("{} × {name}", recruits.count),
                    GOLD,
                );
                if self.is_done {
                    editor.tool = Tool::Select;
                }
                return Some(Change::Recruit(Box::new(Recruits { at: place(square_at(to)), ..*recruits })));
            }
            Tool::Paint(symbol) => Stroke::Paint(self.swept(editor.rectangles, GOLD), symbol),
            Tool::Erase => Stroke::Erase(self.swept(editor.rectangles, RED)),
            Tool::Lamp => {
                self.mark([square_at(to)], GOLD);
                Stroke::Lamp(square_at(to))
            }
            Tool::Line(line) => {
                let ends = [from, to].map(|end| bounds(map).clamp(end.round()));
                canvas.line(ends, 4.0, if line == Line::Wall { BLUE } else { GOLD });
                canvas.painter.circle_filled(canvas.at(ends[1]), 5.0, GOLD);
                let [from, to] = ends.map(|end| Point::from_squares(end.x.into(), end.y.into()));
                (from != to).then_some(Stroke::Line(line, Segment(from, to)))?
            }
            Tool::Opening => {
                let (leaf, next, label) = nearest_opening(map, to)?;
                canvas.line([leaf.0, leaf.1].map(spot), 6.0, GOLD);
                canvas.label(to + egui::vec2(0.0, 0.6), label, GOLD);
                Stroke::Opening(opening_square(map, leaf), next)
            }
            Tool::Align => {
                for at in corner.iter().chain([&to]) {
                    canvas.line([egui::pos2(at.x, -1e3), egui::pos2(at.x, 1e3)], 1.0, GOLD);
                    canvas.line([egui::pos2(-1e3, at.y), egui::pos2(1e3, at.y)], 1.0, GOLD);
                }
                let first = self.is_done.then(|| corner.replace(to))??;
                editor.tool = Tool::Select;
                Stroke::Align(Alignment { corners: [first.into(), to.into()], apart: editor.apart })
            }
        };
        Some(Change::Draw(self.stage.map(), stroke))
    }

    fn mark(&self, squares: impl IntoIterator<Item = Square>, colour: egui::Color32) {
        shade(self.canvas, &squares.into_iter().collect(), colour.gamma_multiply(0.3), colour);
    }

    fn swept(&self, as_a_rectangle: bool, colour: egui::Color32) -> Vec<Square> {
        let squares: BTreeSet<_> = if as_a_rectangle {
            let area = egui::Rect::from_two_pos(self.trail[0], self.trail[self.trail.len() - 1]);
            let [first, last] = [area.min, area.max].map(square_at);
            iproduct!(first.x..=last.x, first.y..=last.y).map(|(x, y)| Square::new(x, y)).collect()
        } else {
            // A quick hand crosses several squares between one frame and the next.
            let between = |(&from, &to): (&Pos2, &Pos2)| {
                let steps = (from.distance(to) * 4.0).ceil();
                (0..steps as u32).map(move |step| from.lerp(to, step as f32 / steps))
            };
            self.trail
                .iter()
                .tuple_windows()
                .flat_map(between)
                .chain(self.trail.iter().copied())
                .map(square_at)
                .collect()
        };
        let squares =
            squares.into_iter().filter(|&square| self.stage.board().map().contains(square)).collect_vec();
        self.mark(squares.iter().copied(), colour);
        squares
    }
}

/// With what a click makes of it: a closed door, an open one and a window, in turn.
fn nearest_opening(map: &Map, at: Pos2) -> Option<(Segment, OpeningKind, &'static str)> {
    let doors = map.doors.iter().filter(|door| door.fills.is_none()).map(|door| match door.open {
        false => (door.leaf, OpeningKind::OpenDoor, "Door → open door"),
        true => (door.leaf, OpeningKind::Window, "Open door → window"),
    });
    let all = doors.chain(map.windows.iter().map(|&leaf| (leaf, OpeningKind::Door, "Window → door")));
    let distance = |leaf: &Segment| spot(leaf.midpoint()).distance(at);
    all.filter(|each| distance(&each.0) < NEAR)
        .min_by(|one, other| distance(&one.0).total_cmp(&distance(&other.0)))
}
