//! The pieces that panels are made of.

use bevy::ecs::world::World;
use bevy_egui::egui::{
    self, Align, Align2, Color32, Context, CursorIcon, FontId, Frame, Label, Margin, Painter, Pos2, Rect,
    Response, RichText, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use strum::VariantArray;

use super::{icons, theme::*};
use crate::{
    battle::{Creature, Health, Life, Portrait, Sides},
    command::Command,
    content::Aptitude,
    grid::Direction,
    names::capitalize,
    rules,
};

/// A fixed panel, whose contents flow left to right or top to bottom.
pub fn panel(
    ctx: &Context,
    id: &'static str,
    rect: Rect,
    flow: egui::Layout,
    contents: impl FnOnce(&mut Ui),
) {
    egui::Area::new(id.into()).fixed_pos(rect.min).constrain(false).fade_in(false).show(ctx, |ui| {
        ui.set_clip_rect(rect);
        ui.painter().rect_filled(rect, if rect.min == Pos2::ZERO { 0 } else { 10 }, PANEL);
        ui.expand_to_include_rect(rect);
        contents(&mut ui.new_child(UiBuilder::new().max_rect(rect.shrink2(vec2(14.0, 10.0))).layout(flow)));
    });
}

pub fn across() -> egui::Layout {
    egui::Layout::left_to_right(Align::Center)
}

pub fn from_the_right() -> egui::Layout {
    egui::Layout::right_to_left(Align::Center)
}

/// A card that floats over everything else.
pub fn dialog(
    ctx: &Context,
    id: &'static str,
    pivot: Align2,
    at: Pos2,
    accent: Color32,
    contents: impl FnOnce(&mut Ui),
) -> Response {
    let area =
        egui::Area::new(id.into()).order(egui::Order::Foreground).pivot(pivot).fixed_pos(at).fade_in(false);
    area.show(ctx, |ui| floating(accent).show(ui, contents)).response
}

/// A low row of controls on the map's edge.
pub fn strip(ctx: &Context, id: &'static str, pivot: Align2, at: Pos2, contents: impl FnOnce(&mut Ui)) {
    egui::Area::new(id.into()).pivot(pivot).fixed_pos(at).fade_in(false).show(ctx, |ui| {
        ui.spacing_mut().interact_size.y = 28.0;
        floating(RAISED).inner_margin(Margin::symmetric(8, 5)).show(ui, |ui| ui.horizontal(contents));
    });
}

/// On one line, however long.
pub fn label(ui: &mut Ui, text: RichText) {
    ui.add(Label::new(text).extend());
}

pub fn floating(accent: Color32) -> Frame {
    let shadow = egui::Shadow { offset: [0, 4], blur: 18, spread: 0, color: Color32::from_black_alpha(130) };
    Frame::new()
        .fill(PANEL)
        .stroke(Stroke::new(1.0, accent))
        .corner_radius(10)
        .inner_margin(14)
        .shadow(shadow)
}

pub fn strong(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text).font(bold(size)).color(TEXT)
}

pub fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).size(12.5).color(MUTED)
}

/// One text at each end of a row. The left one wraps.
pub fn row(ui: &mut Ui, left: RichText, right: RichText) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 0.0),
        egui::Layout::right_to_left(Align::Min),
        |ui| {
            ui.add(Label::new(right).extend());
            ui.with_layout(egui::Layout::top_down(Align::Min), |ui| ui.add(Label::new(left).wrap()));
        },
    );
}

/// A rounded surface that lights up under the pointer, for a caller to draw on.
pub fn tile(ui: &mut Ui, size: Vec2, enabled: bool, selected: bool) -> Response {
    // Not focusable: Tab, Space and the arrows belong to the map.
    let (rect, response) = ui.allocate_exact_size(size, if enabled { Sense::CLICK } else { Sense::hover() });
    let fill = if enabled && response.hovered() { RAISED } else { CARD };
    let outline = if selected { Stroke::new(2.0, GOLD) } else { Stroke::NONE };
    ui.painter().rect(rect, 8, fill, outline, StrokeKind::Inside);
    if enabled { response.on_hover_cursor(CursorIcon::PointingHand) } else { response }
}

pub fn icon_tile(ui: &mut Ui, icon: &str, size: f32, enabled: bool, selected: bool) -> Response {
    let response = tile(ui, Vec2::splat(size), enabled, selected);
    let (colour, font) = (if enabled { TEXT } else { FAINT }, outline_icon((size / 4.0).round() + 9.0));
    ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, icon, font, colour);
    response
}

pub fn icon_button(ui: &mut Ui, icon: &str, enabled: bool, tip: &str) -> Response {
    icon_tile(ui, icon, 40.0, enabled, false).on_hover_text(tip)
}

pub fn tabs<Tab: VariantArray + Copy + PartialEq + ToString>(ui: &mut Ui, current: &mut Tab, size: f32) {
    some_tabs(ui, Tab::VARIANTS, current, size);
}

pub fn some_tabs<Tab: Copy + PartialEq + ToString>(ui: &mut Ui, tabs: &[Tab], current: &mut Tab, size: f32) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 15.0;
        for &tab in tabs {
            let text = strong(tab.to_string(), size).color(if tab == *current { GOLD } else { MUTED });
            if ui
                .add(Label::new(text).sense(Sense::CLICK))
                .on_hover_cursor(CursorIcon::PointingHand)
                .clicked()
            {
                *current = tab;
            }
        }
    });
    ui.add_space(2.0);
}

pub fn button(ui: &mut Ui, label: &str, selected: bool) -> Response {
    let text = ui.painter().layout_no_wrap(label.into(), bold(13.5), TEXT);
    let response = tile(ui, vec2(text.size().x + 28.0, 36.0), true, selected);
    ui.painter().galley(response.rect.center() - text.size() / 2.0, text, TEXT);
    response
}

/// The one thing that most people will want to do next.
pub fn main_button(ui: &mut Ui, label: &str, height: f32) -> Response {
    let text = ui.painter().layout_no_wrap(label.into(), bold(14.5), BACKDROP);
    let response = tile(ui, vec2(text.size().x + 40.0, height), true, false);
    ui.painter().rect_filled(
        response.rect,
        8,
        if response.hovered() { GOLD.lerp_to_gamma(TEXT, 0.3) } else { GOLD },
    );
    ui.painter().galley(response.rect.center() - text.size() / 2.0, text, BACKDROP);
    response
}

/// One line, cut short with an ellipsis.
pub fn fitted(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    font: FontId,
    colour: Color32,
    width: f32,
) -> Rect {
    let job = LayoutJob {
        wrap: TextWrapping::truncate_at_width(width),
        ..LayoutJob::simple_singleline(text.into(), font, colour)
    };
    let galley = painter.layout_job(job);
    let rect = anchor.anchor_size(at, galley.size());
    painter.galley(rect.min, galley, colour);
    rect
}

/// A short text on a rounded ground, dark or light to suit it.
pub fn pill(painter: &Painter, centre: Pos2, text: &str, size: f32, fill: Color32) {
    let ink = if fill.intensity() > 0.4 { BACKDROP } else { TEXT };
    let galley = painter.layout_no_wrap(text.into(), bold(size), ink);
    let (extent, frame) = (galley.size() + vec2(size * 1.1, size * 0.35), painter.clip_rect());
    // One that belongs to something in view slides inward, rather than be cut off at the edge.
    let room = Rect::from_center_size(frame.center(), (frame.size() - extent).max(Vec2::ZERO));
    let centre = if frame.contains(centre) { room.clamp(centre) } else { centre };
    painter.rect_filled(Rect::from_center_size(centre, extent), u8::MAX, fill);
    painter.galley(centre - galley.size() / 2.0, galley, ink);
}

pub fn meter(painter: &Painter, rect: Rect, fraction: f32, colour: Color32) {
    painter.rect_filled(rect, 3, RAISED);
    if fraction > 0.0 {
        painter.rect_filled(rect.split_left_right_at_fraction(fraction.min(1.0)).0, 3, colour);
    }
}

/// "12 / 20", or with temporary hit points "12+5 / 20".
pub fn hit_points(who: Creature) -> String {
    let Health { hp, temp_hp, .. } = who.health();
    format!(
        "{hp}{} / {}",
        if temp_hp > 0 { format!("+{temp_hp}") } else { String::new() },
        rules::maximum_hp(who)
    )
}

/// None when it is not for this audience to know.
pub fn health_fraction(who: Creature) -> Option<f32> {
    (!who.is_a_stranger()).then(|| who.health().hp as f32 / rules::maximum_hp(who) as f32)
}

/// A creature's disc and glyph.
pub fn portrait(painter: &Painter, centre: Pos2, radius: f32, who: Creature) {
    let colour = side_colour(who.world.resource::<Sides>(), who.side());
    let (fill, ink, glyph) = match who.health().life {
        Life::Up => (colour, Color32::WHITE, icons::creature(who)),
        Life::Dying | Life::Stable => (colour.lerp_to_gamma(BACKDROP, 0.55), MUTED, icons::creature(who)),
        Life::Dead => (colour.lerp_to_gamma(BACKDROP, 0.75), MUTED, icons::X),
    };
    painter.circle_filled(centre, radius, fill);
    let own = who.get::<Portrait>().filter(|_| who.is_alive());
    if own.is_some_and(|own| super::portraits::draw(painter, centre, radius * 0.88, &own.0, ink)) {
        return;
    }
    let font = if glyph == icons::X { outline_icon } else { solid_icon };
    // Whole sizes keep zooming from filling the glyph atlas.
    painter.text(centre, Align2::CENTER_CENTER, glyph, font((radius * 1.15).round().max(1.0)), ink);
}

/// Shortens "Skeleton 12" to "Skel. 12", keeping the number that tells it from the others.
pub fn abbreviate(name: &str, letters: usize) -> String {
    let letters = letters.max(6);
    // A full stop in place of one or two letters would save next to nothing.
    if name.chars().count() <= letters + usize::from(!name.contains(' ')) {
        return name.to_owned();
    }
    let number = name
        .rsplit_once(' ')
        .filter(|(_, last)| last.len() <= 3)
        .map_or(String::new(), |(_, last)| format!(" {last}"));
    let stem: String = name.chars().take(letters - 1 - number.len()).collect();
    format!("{}.{number}", stem.trim_end())
}

/// Eight arrows in a ring.
pub fn compass(ui: &mut Ui, indent: f32) -> Option<Direction> {
    use icons::*;
    let arrows = [
        ARROW_UP,
        ARROW_UP_RIGHT,
        ARROW_RIGHT,
        ARROW_DOWN_RIGHT,
        ARROW_DOWN,
        ARROW_DOWN_LEFT,
        ARROW_LEFT,
        ARROW_UP_LEFT,
    ];
    let mut chosen = None;
    for dy in -1..=1 {
        ui.horizontal(|ui| {
            ui.add_space(indent);
            for direction in (-1..=1).map(|dx| Direction::of(dx, dy)) {
                match direction {
                    Some(way) => {
                        chosen = chosen.or(icon_button(ui, arrows[way as usize], true, way.into())
                            .clicked()
                            .then_some(way))
                    }
                    None => drop(ui.allocate_space(vec2(40.0, 40.0))),
                }
            }
        });
    }
    chosen
}

/// A small button that shows whether it is the one chosen.
pub fn chip(ui: &mut Ui, label: impl Into<String>, chosen: bool) -> bool {
    ui.add(egui::Button::new(label.into()).selected(chosen).wrap_mode(egui::TextWrapMode::Extend)).clicked()
}

/// A button for a command, which is disabled, and says why, when the rules would refuse it.
pub fn command_button(
    ui: &mut Ui,
    world: &World,
    label: &str,
    command: Command,
    lit: bool,
) -> Option<Command> {
    let refusal = rules::check(world, &command).err().map(|refusal| capitalize(&refusal.to_string()));
    let button = ui.add_enabled(
        refusal.is_none(),
        egui::Button::new(label).selected(lit).wrap_mode(egui::TextWrapMode::Extend),
    );
    button.on_disabled_hover_text(refusal.unwrap_or_default()).clicked().then_some(command)
}

pub fn aptitude_menu(ui: &mut Ui, aptitude: &mut Aptitude) {
    egui::ComboBox::from_id_salt("aptitude")
        .selected_text(aptitude.label())
        .width(96.0)
        .height(320.0)
        .show_ui(ui, |ui| {
            for each in Aptitude::all() {
                ui.selectable_value(aptitude, each, each.label());
            }
        });
}

/// A chip that puts a value into a list, or takes it out.
pub fn toggle<T: PartialEq>(ui: &mut Ui, label: impl Into<String>, value: T, list: &mut Vec<T>) {
    let place = list.iter().position(|each| *each == value);
    match (chip(ui, label, place.is_some()), place) {
        (true, Some(place)) => drop(list.remove(place)),
        (true, None) => list.push(value),
        (false, _) => {}
    }
}

/// A menu of some values, and of none.
pub fn option_menu<T: Clone + PartialEq>(
    ui: &mut Ui,
    none: &str,
    chosen: &mut Option<T>,
    options: impl Iterator<Item = T>,
    label: impl Fn(&T) -> String,
) {
    let menu = egui::ComboBox::from_id_salt(none)
        .selected_text(chosen.as_ref().map_or(none.into(), &label))
        .height(420.0);
    menu.show_ui(ui, |ui| {
        ui.selectable_value(chosen, None, none);
        options.for_each(|option| drop(ui.selectable_value(chosen, Some(option.clone()), label(&option))));
    });
}

/// "●●○"
pub fn pips(left: u32, all: u32) -> String {
    if all > 6 {
        format!("{left}/{all}")
    } else {
        (0..all).map(|pip| if pip < left { '●' } else { '○' }).collect()
    }
}

/// A row that is as high as a button from the start, so that labels and menus line up with them.
pub fn controls(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 28.0;
        ui.horizontal_wrapped(add);
    });
}

/// The unobtrusive way out of a dialog.
pub fn way_out(ui: &mut Ui, label: &str) -> bool {
    ui.add(egui::Button::new(muted(label)).frame(false)).clicked()
}

/// A chip that is on or off.
pub fn switch(ui: &mut Ui, label: &str, is_on: &mut bool) -> Response {
    let text = format!("{} {label}", if *is_on { '●' } else { '○' });
    let response = ui.add(egui::Button::new(text).selected(*is_on).wrap_mode(egui::TextWrapMode::Extend));
    *is_on ^= response.clicked();
    response
}
