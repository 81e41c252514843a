//! Above the map, saving and undo; below it, the tools; and the question about unsaved work.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Ui, vec2},
};

use crate::{
    app::{
        Layer, Screen,
        editor::{Editor, Request, Tool},
        entries::*,
        icons,
        layout::{Layout, Surface},
        theme::*,
        widgets::*,
    },
    draft::Line,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        ((top, bottom).in_set(Layer::Panels), ask_before_leaving.in_set(Layer::Dialogs))
            .run_if(in_state(Screen::Edit)),
    );
}

const PAINT: &str = "Drag over the squares to paint them.";

fn tools() -> [(Tool, &'static str, &'static str, &'static str); 15] {
    [
        (
            Tool::Select,
            icons::CURSOR,
            "Select",
            "Drag creatures in from the Bestiary tab. Click one to change it, or drag it to move it.",
        ),
        (Tool::Paint('.'), icons::SQUARE, "Floor", PAINT),
        (Tool::Paint(','), icons::PLANT, "Grass", PAINT),
        (Tool::Paint(':'), icons::PATH, "Road", PAINT),
        (Tool::Paint('='), icons::BRIDGE, "Planks", PAINT),
        (Tool::Paint('~'), icons::WAVES, "Water", "Drag to paint difficult ground."),
        (Tool::Paint('%'), icons::MOUNTAINS, "Rubble", "Drag to paint difficult ground."),
        (Tool::Paint('#'), icons::WALL, "Wall", PAINT),
        (Tool::Paint('*'), icons::TREE, "Tree", PAINT),
        (Tool::Paint('+'), icons::DOOR, "Door", "Click a square of a wall."),
        (
            Tool::Line(Line::Wall),
            icons::LINE_SEGMENT,
            "Thin wall",
            "Drag from one corner of the grid to another.",
        ),
        (
            Tool::Line(Line::Door),
            icons::DOOR_OPEN,
            "Thin door",
            "Drag from one corner of the grid to another.",
        ),
        (
            Tool::Opening,
            icons::SWAP,
            "Window",
            "Click a thin or imported door: it becomes an open door, a window, and a door again.",
        ),
        (
            Tool::Lamp,
            icons::FLAME,
            "Light",
            "Click a square for a torch. It shows when the map's light is dim or dark.",
        ),
        (
            Tool::Erase,
            icons::ERASER,
            "Erase",
            "Drag over lights, thin walls and thin doors. Paint floor over anything else.",
        ),
    ]
}

fn top(
    surface: Res<Surface>,
    layout: Res<Layout>,
    editor: Res<Editor>,
    mut requests: MessageWriter<Request>,
) {
    let draft = &editor.draft;
    panel(surface.ctx(), "editor's top bar", layout.top_bar, from_the_right(), |ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        let clicks = [
            (icon_button(ui, icons::X, true, "Close the editor"), Request::Close),
            (main_button(ui, "Save and play", 40.0), Request::Play),
            (button(ui, "Save as…", false), Request::SaveAs),
            (button(ui, "Save", false), Request::Save),
            (icon_button(ui, icons::ARROW_CLOCKWISE, draft.can_redo(), "Redo"), Request::Redo),
            (icon_button(ui, icons::ARROW_COUNTER_CLOCKWISE, draft.can_undo(), "Undo"), Request::Undo),
        ];
        requests.write_batch(
            clicks.into_iter().filter(|(button, _)| button.clicked()).map(|(_, request)| request),
        );
        let (painter, room) = (ui.painter(), ui.available_rect_before_wrap());
        let state = match draft.file() {
            Some(_) if draft.is_unsaved() => "Changed since it was saved".into(),
            Some(path) => path.display().to_string(),
            None => "Not saved yet".into(),
        };
        fitted(
            painter,
            room.left_center() + vec2(0.0, 3.0),
            Align2::LEFT_BOTTOM,
            &draft.scene().name,
            bold(19.0),
            TEXT,
            room.width(),
        );
        fitted(
            painter,
            room.left_center() + vec2(0.0, 5.0),
            Align2::LEFT_TOP,
            &state,
            regular(12.5),
            MUTED,
            room.width(),
        );
    });
}

fn bottom(surface: Res<Surface>, layout: Res<Layout>, mut editor: ResMut<Editor>) {
    panel(
        surface.ctx(),
        "editor's tools",
        layout.bottom_bar,
        egui::Layout::top_down(egui::Align::Min),
        |ui| {
            controls(ui, |ui| hint(ui, &mut editor));
            let ui = &mut ui.new_child(egui::UiBuilder::new().layout(across()));
            ui.spacing_mut().item_spacing.x = 4.0;
            let width = (ui.available_width() + 4.0) / tools().len() as f32 - 4.0;
            for (tool, icon, label, _) in tools() {
                let response = tile(ui, vec2(width, 60.0), true, editor.tool == tool);
                ui.painter().text(
                    response.rect.center() - vec2(0.0, 9.0),
                    Align2::CENTER_CENTER,
                    icon,
                    outline_icon(23.0),
                    TEXT,
                );
                fitted(
                    ui.painter(),
                    response.rect.center() + vec2(0.0, 18.0),
                    Align2::CENTER_CENTER,
                    label,
                    regular(11.5),
                    MUTED,
                    width - 2.0,
                );
                if response.clicked() {
                    (editor.tool, editor.selected) = (tool, None);
                }
            }
        },
    );
}

fn hint(ui: &mut Ui, editor: &mut Editor) {
    match &editor.tool {
        Tool::Align => {
            label(ui, strong("Click two crossings of the picture's own grid that are", 13.0));
            stepper(ui, &mut editor.apart, 1..=200, " squares apart");
        }
        Tool::Place(_) => label(ui, muted("Let go, or click, where they should stand.")),
        tool => label(ui, muted(tools().into_iter().find(|each| each.0 == *tool).map_or("", |each| each.3))),
    }
    if matches!(editor.tool, Tool::Paint(_) | Tool::Erase) {
        switch(ui, "Rectangles", &mut editor.rectangles);
    }
}

fn ask_before_leaving(
    surface: Res<Surface>,
    mut editor: ResMut<Editor>,
    mut requests: MessageWriter<Request>,
) {
    if editor.leaving.is_some() {
        egui::Modal::new("unsaved scene".into()).frame(floating(GOLD)).show(surface.ctx(), |ui| {
            ui.set_width(380.0);
            ui.label(strong(format!("{} has changes that are not saved", editor.draft.scene().name), 17.0));
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                requests.write_batch(
                    main_button(ui, "Save them", 36.0).clicked().then_some(Request::Leave { saving: true }),
                );
                requests.write_batch(
                    button(ui, "Drop them", false).clicked().then_some(Request::Leave { saving: false }),
                );
                let stays = button(ui, "Keep editing", false).clicked();
                editor.leaving.take_if(|_| stays);
            });
        });
    }
}
