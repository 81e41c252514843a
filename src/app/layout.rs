//! Where each panel goes. The interface is laid out in points, and scaled to fill the window.

use bevy::{
    prelude::{App, IntoScheduleConfigs, Res, ResMut, Resource, Result, Single, State, Window, With},
    window::PrimaryWindow,
};
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{Context, Popup, Pos2, Rect, Vec2, vec2},
};

use super::{Layer, Screen, settings::Settings};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, (measure, raise_menus).chain().in_set(Layer::Frame));
}

const DESIGNED_FOR: Vec2 = vec2(1440.0, 810.0);
/// Smaller, so that everything is larger from across a room.
pub(super) const DESIGNED_FOR_WATCHING: Vec2 = vec2(1280.0, 720.0);
const SIDEBAR: f32 = 325.0;
const ACTION_BAR: f32 = 105.0;
/// With a line that says how the tool in hand is used.
const EDITOR_TOOLS: f32 = 130.0;
const GAP: f32 = 10.0;

/// What this world draws on.
#[derive(Resource, Default)]
pub(super) struct Surface(pub Context);

impl Surface {
    pub fn ctx(&self) -> &Context {
        &self.0
    }
}

#[derive(Resource, Clone, Copy)]
pub(super) struct Layout {
    pub screen: Rect,
    pub top_bar: Rect,
    pub map: Rect,
    pub bottom_bar: Rect,
    pub sidebar: Rect,
}

impl Default for Layout {
    fn default() -> Self {
        Self::of(DESIGNED_FOR, SIDEBAR, ACTION_BAR)
    }
}

impl Layout {
    pub fn for_watching(size: Vec2, with_log: bool) -> Self {
        Self::of(size, if with_log { 300.0 } else { GAP / 2.0 }, GAP / 2.0)
    }

    /// Between the acting creature's figures and the main button.
    pub fn action_buttons(&self) -> Rect {
        self.bottom_bar.with_min_x(self.bottom_bar.left() + 300.0).with_max_x(self.bottom_bar.right() - 144.0)
    }

    fn of(size: Vec2, sidebar: f32, bottom_bar: f32) -> Self {
        let screen = Rect::from_min_size(Pos2::ZERO, size);
        let (top_bar, rest) = screen.split_top_bottom_at_y(76.0);
        let (main, sidebar) = rest.shrink(GAP / 2.0).split_left_right_at_x(size.x - sidebar);
        let (map, bottom_bar) = main.split_top_bottom_at_y(size.y - bottom_bar);
        let [map, bottom_bar, sidebar] = [map, bottom_bar, sidebar].map(|rect| rect.shrink(GAP / 2.0));
        Self { screen, top_bar, map, bottom_bar, sidebar }
    }
}

/// Zooms so that a design just fills a window, and returns the window's size in points.
pub(super) fn fill(ctx: &Context, window: &Window, design: Vec2) -> Vec2 {
    let size = vec2(window.width(), window.height()).max(design / 4.0);
    ctx.set_zoom_factor((size / design).min_elem());
    size / ctx.zoom_factor()
}

fn measure(
    mut contexts: EguiContexts,
    window: Single<&Window, With<PrimaryWindow>>,
    (settings, screen): (Res<Settings>, Res<State<Screen>>),
    mut surface: ResMut<Surface>,
    mut layout: ResMut<Layout>,
) -> Result {
    surface.0 = contexts.ctx_mut()?.clone();
    let size = fill(surface.ctx(), &window, DESIGNED_FOR / settings.scale());
    *layout = Layout::of(size, SIDEBAR, if *screen == Screen::Edit { EDITOR_TOOLS } else { ACTION_BAR });
    Ok(())
}

/// A click brings a card to the front, and that would be over the menu that the click opened.
fn raise_menus(surface: Res<Surface>) {
    let ctx = surface.ctx();
    let layers: Vec<_> = ctx.memory(|memory| memory.layer_ids().collect());
    layers
        .into_iter()
        .filter(|layer| Popup::is_id_open(ctx, layer.id))
        .for_each(|menu| ctx.move_to_top(menu));
}
