//! The grid, walls, doors, and whatever has been dropped.

use bevy::prelude::{App, IntoScheduleConfigs, Res};
use bevy_egui::{
    EguiPrimaryContextPass, egui,
    egui::{Color32, Pos2, Stroke, pos2, vec2},
};

use super::canvas::{Canvas, Easel, block, spot};
use crate::{
    app::{Layer, editor::Editor, icons, stage::Stage, theme::*},
    battle::{Lookup, Whereabouts},
    grid::{Board, Door, DoorId, Map, Segment},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw_fixtures.in_set(Layer::Floor));
    app.add_systems(EguiPrimaryContextPass, draw_dropped_items.in_set(Layer::Effects));
}

const WOOD: Color32 = Color32::from_rgb(168, 108, 52);
const GLASS: Color32 = Color32::from_rgb(170, 220, 245);
/// In squares.
const HANDLE_RADIUS: f32 = 0.2;

/// The spot to click to work a door. An open door's is at its hinge, out of the way of walkers.
fn handle(door: &Door, open: bool) -> Pos2 {
    spot(if open { door.leaf.0 } else { door.leaf.midpoint() })
}

pub(super) fn door_under(board: &Board, spot: Pos2) -> Option<DoorId> {
    let is_under = |&(id, door): &(DoorId, &Door)| {
        let open = board.is_open(id);
        handle(door, open).distance(spot) <= HANDLE_RADIUS * 1.3
            || !open && door.fills.is_some_and(|square| block(square).contains(spot))
    };
    board.doors().find(is_under).map(|(id, _)| id)
}

fn draw_fixtures(easel: Easel, stage: Res<Stage>, editor: Option<Res<Editor>>) {
    let (canvas, board) = (easel.canvas(), stage.board());
    let map = board.map();
    if map.picture.is_some() {
        draw_ground_over_picture(&canvas, map);
    }
    draw_grid(&canvas, map);
    // A picture shows its own walls, so in play a faint line is enough to say where the rules have them.
    let (width, colour) = match (&map.picture, editor) {
        (Some(_), None) => (1.5, BLUE.gamma_multiply(0.35)),
        (Some(_), Some(_)) => (3.0, BLUE),
        (None, _) => (canvas.length(0.14).max(1.0), RAISED),
    };
    let is_in_view =
        |line: &Segment| canvas.shows(egui::Rect::from_two_pos(spot(line.0), spot(line.1)).expand(1.0));
    for wall in map.walls.iter().filter(|wall| is_in_view(wall)) {
        canvas
            .painter
            .line_segment([wall.0, wall.1].map(|end| canvas.at(spot(end))), Stroke::new(width, colour));
    }
    for window in &map.windows {
        canvas.line([window.0, window.1].map(spot), canvas.length(0.1), GLASS);
    }
    for (id, door) in board.doors().filter(|(_, door)| is_in_view(&door.leaf)) {
        let (hinge, latch, open) = (spot(door.leaf.0), spot(door.leaf.1), board.is_open(id));
        let thickness = canvas.length(if door.fills.is_some() { 0.26 } else { 0.16 });
        if open {
            canvas.line([hinge, hinge + (latch - hinge).rot90() * 0.8], thickness / 2.0, WOOD);
            canvas.dashed([hinge, latch], GREEN);
        } else {
            canvas.line([hinge, latch], thickness, WOOD);
        }
        canvas.badge(
            handle(door, open),
            HANDLE_RADIUS * 0.85,
            if open { icons::DOOR_OPEN } else { icons::DOOR },
            if open { GREEN } else { GOLD },
        );
    }
}

/// A picture cannot say which of its squares are solid or difficult.
fn draw_ground_over_picture(canvas: &Canvas, map: &Map) {
    let marked =
        map.terrain.iter().enumerate().filter(|(_, ground)| ground.is_solid() || ground.is_difficult());
    for (area, ground) in marked
        .map(|(index, ground)| (block(map.square(index)), ground))
        .filter(|&(area, _)| canvas.shows(area))
    {
        let colour =
            if ground.is_solid() { BACKDROP.gamma_multiply(0.55) } else { BLUE.gamma_multiply(0.25) };
        canvas.painter.rect_filled(canvas.area(area), 0, colour);
    }
}

fn draw_grid(canvas: &Canvas, map: &Map) {
    let stroke =
        Stroke::new(1.0, Color32::from_black_alpha((canvas.length(2.5) - 15.0).clamp(0.0, 85.0) as u8));
    let (width, height) = (map.width as f32, map.height as f32);
    let columns = (0..=map.width).map(|x| [pos2(x as f32, 0.0), pos2(x as f32, height)]);
    for ends in columns.chain((0..=map.height).map(|y| [pos2(0.0, y as f32), pos2(width, y as f32)])) {
        canvas.painter.line_segment(ends.map(|end| canvas.at(end)), stroke);
    }
}

fn draw_dropped_items(easel: Easel, stage: Res<Stage>) {
    let canvas = easel.canvas();
    for item in stage.world().items() {
        if let Whereabouts::Dropped { at } = item.whereabouts()
            && at.map == stage.map()
        {
            let corner = block(at.square).left_top() + vec2(0.17, 0.17);
            canvas.badge(corner, 0.17, icons::item(item), if item.is_active() { GOLD } else { TEXT });
        }
    }
}
