//! Where each panel goes. The interface is laid out in points, and scaled to fill the window.

use bevy::prelude::{App, IntoScheduleConfigs, ResMut, Resource, Result, Single, Window};
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{Rect, Vec2, pos2, vec2},
};

use super::Layer;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Layout::of(DESIGNED_FOR));
    app.add_systems(EguiPrimaryContextPass, measure.in_set(Layer::Frame));
}

const DESIGNED_FOR: Vec2 = vec2(1440.0, 810.0);
const GAP: f32 = 10.0;

#[derive(Resource, Clone, Copy)]
pub(super) struct Layout {
    pub screen: Rect,
    pub top_bar: Rect,
    pub map: Rect,
    pub bottom_bar: Rect,
    pub sidebar: Rect,
}

impl Layout {
    fn of(size: Vec2) -> Self {
        let screen = Rect::from_min_size(pos2(0.0, 0.0), size);
        let (top_bar, rest) = screen.split_top_bottom_at_y(76.0);
        let (main, sidebar) = rest.shrink(GAP / 2.0).split_left_right_at_x(size.x - 325.0);
        let (map, bottom_bar) = main.split_top_bottom_at_y(size.y - 105.0);
        let [map, bottom_bar, sidebar] = [map, bottom_bar, sidebar].map(|rect| rect.shrink(GAP / 2.0));
        Self { screen, top_bar, map, bottom_bar, sidebar }
    }
}

fn measure(mut contexts: EguiContexts, window: Single<&Window>, mut layout: ResMut<Layout>) -> Result {
    let ctx = contexts.ctx_mut()?;
    let size = vec2(window.width(), window.height()).max(DESIGNED_FOR / 4.0);
    ctx.set_zoom_factor((size / DESIGNED_FOR).min_elem());
    *layout = Layout::of(size / ctx.zoom_factor());
    Ok(())
}
