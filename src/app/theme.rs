//! Colours, fonts and egui's style.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{
        self, Color32, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle,
        epaint::text::VariationCoords,
    },
};
use egui_phosphor::Variant;

use crate::{battle::Sides, command::SideId, content::DamageType, log::Tone, names::Name};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb_u8(BACKDROP.r(), BACKDROP.g(), BACKDROP.b())));
    // egui smooths its own edges.
    let spawn_camera = |mut commands: Commands| _ = commands.spawn((Camera2d, Msaa::Off));
    app.add_systems(PreStartup, spawn_camera.before(bevy_egui::EguiStartupSet::InitContexts));
    app.add_systems(PostStartup, |mut contexts: EguiContexts| -> Result {
        dress(contexts.ctx_mut()?);
        Ok(())
    });
}

pub const BACKDROP: Color32 = Color32::from_rgb(15, 16, 21);
pub const PANEL: Color32 = Color32::from_rgb(25, 27, 36);
pub const CARD: Color32 = Color32::from_rgb(35, 38, 50);
pub const RAISED: Color32 = Color32::from_rgb(50, 54, 70);
pub const TEXT: Color32 = Color32::from_rgb(236, 233, 226);
pub const MUTED: Color32 = Color32::from_rgb(152, 157, 174);
pub const FAINT: Color32 = Color32::from_rgb(88, 93, 110);
pub const GOLD: Color32 = Color32::from_rgb(233, 185, 90);
pub const GREEN: Color32 = Color32::from_rgb(108, 208, 138);
pub const RED: Color32 = Color32::from_rgb(238, 104, 92);
pub const BLUE: Color32 = Color32::from_rgb(96, 170, 236);
pub const VIOLET: Color32 = Color32::from_rgb(184, 142, 246);

/// The party is blue and the foes are red. Other sides take the colours that are left, in order.
pub fn side_colour(sides: &[Name], side: SideId) -> Color32 {
    let colours =
        [(46, 110, 172), (172, 58, 52), (56, 132, 84), (128, 82, 176), (186, 112, 36), (36, 134, 142)];
    let usual = |name: &Name| ["party", "foes"].iter().position(|&usual| name.folded() == usual);
    let place = sides.get(side.index()).and_then(usual).or_else(|| {
        let before = sides.iter().take(side.index()).filter(|name| usual(name).is_none()).count();
        (0..).filter(|&place| sides.iter().all(|name| usual(name) != Some(place))).nth(before)
    });
    let (r, g, b) = colours[place.unwrap_or_default() % colours.len()];
    Color32::from_rgb(r, g, b)
}

/// Lighter, for text and charts.
pub fn side_tint(world: &World, side: SideId) -> Color32 {
    side_colour(world.resource::<Sides>(), side).lerp_to_gamma(TEXT, 0.3)
}

pub fn health_colour(fraction: f32) -> Color32 {
    match fraction {
        0.5.. => GREEN,
        0.25.. => GOLD,
        _ => RED,
    }
}

/// Magic that deals no damage is violet.
pub fn element_colour(kind: Option<DamageType>) -> Color32 {
    use DamageType::*;
    match kind {
        Some(Fire) => Color32::from_rgb(255, 138, 61),
        Some(Cold) => Color32::from_rgb(150, 220, 255),
        Some(Lightning | Thunder) => BLUE,
        Some(Acid | Poison) => Color32::from_rgb(150, 214, 80),
        Some(Radiant) => Color32::from_rgb(255, 232, 150),
        Some(Bludgeoning | Piercing | Slashing) => RED,
        Some(Force | Necrotic | Psychic) | None => VIOLET,
    }
}

pub fn tone_colour(tone: Tone) -> Color32 {
    match tone {
        Tone::Heading | Tone::Critical => GOLD,
        Tone::Turn | Tone::Phase | Tone::Plain => MUTED,
        Tone::Good => GREEN,
        Tone::Harm => RED,
        Tone::Magic => VIOLET,
        Tone::Gm => BLUE,
    }
}

const BOLD: &str = "bold";
const OUTLINE_ICONS: &str = "outline icons";
const SOLID_ICONS: &str = "solid icons";

pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

pub fn outline_icon(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(OUTLINE_ICONS.into()))
}

pub fn solid_icon(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(SOLID_ICONS.into()))
}

pub(super) fn dress(ctx: &egui::Context) {
    ctx.set_fonts(fonts());
    ctx.set_theme(egui::Theme::Dark);
    ctx.all_styles_mut(style);
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
}

pub(super) fn fonts() -> FontDefinitions {
    let inter = |weight: f32| {
        let mut font = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE);
        font.tweak.coords = VariationCoords::new([(b"wght", weight)]);
        font
    };
    let icons = |variant: Variant| FontData::from_static(variant.font_bytes());
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    // Icons get families of their own, since Inter uses some of the same private code points.
    for (name, family, font) in [
        ("text", FontFamily::Proportional, inter(420.0)),
        (BOLD, FontFamily::Name(BOLD.into()), inter(650.0)),
        (OUTLINE_ICONS, FontFamily::Name(OUTLINE_ICONS.into()), icons(Variant::Regular)),
        (SOLID_ICONS, FontFamily::Name(SOLID_ICONS.into()), icons(Variant::Fill)),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(font));
        fonts.families.insert(family, [name.to_owned()].into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

fn style(style: &mut egui::Style) {
    style.text_styles.extend([(TextStyle::Body, regular(13.0)), (TextStyle::Button, regular(13.5))]);
    style.spacing.item_spacing = egui::vec2(8.0, 6.0);
    style.spacing.button_padding = egui::vec2(10.0, 6.0);
    style.spacing.menu_margin = 10.into();
    #[cfg(debug_assertions)]
    {
        style.debug.show_unaligned = false;
    }
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.15;

    let visuals = &mut style.visuals;
    // A blinking cursor would keep the window awake.
    visuals.text_cursor.blink = false;
    visuals.interact_cursor = Some(egui::CursorIcon::PointingHand);
    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, RAISED);
    visuals.menu_corner_radius = 10.into();
    visuals.extreme_bg_color = BACKDROP;
    visuals.selection.bg_fill = GOLD.gamma_multiply(0.45);
    visuals.selection.stroke = Stroke::new(1.0, TEXT);
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, CARD),
        (&mut widgets.hovered, RAISED),
        (&mut widgets.active, RAISED),
        (&mut widgets.open, RAISED),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (RAISED, fill);
        widget.fg_stroke.color = TEXT;
        widget.bg_stroke = Stroke::NONE;
        widget.corner_radius = 7.into();
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_party_and_its_foes_keep_their_colours_in_any_order_and_no_two_sides_share_one() {
        let colours = |names: &[&str]| {
            let sides: Vec<_> = names.iter().copied().map(Name::new).collect();
            (0..sides.len()).map(|side| side_colour(&sides, SideId::new(side))).collect::<Vec<_>>()
        };
        let [blue, red, green] = colours(&["a", "b", "c"])[..] else { panic!() };
        assert_eq!(colours(&["foes"]), [red]);
        assert_eq!(colours(&["wolves", "Foes", "party"]), [green, red, blue]);
        assert_eq!(colours(&["foes", "wolves"]), [red, blue]);
    }
}
