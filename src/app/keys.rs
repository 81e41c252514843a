//! The keyboard, and the card that lists it. The action bar and the map read their own keys.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Context, Key, Modifiers},
};

use super::{
    Layer, Screen, editor::Request, file_requests::FileRequest, layout::Layout, playback::Transport,
    session::Intent, settings::Settings, theme::*, widgets::*,
};
use crate::app::layout::Surface;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<KeysCard>();
    app.add_systems(
        EguiPrimaryContextPass,
        (
            keys_everywhere,
            keys_in_play.run_if(in_state(Screen::Play)),
            keys_in_the_editor.run_if(in_state(Screen::Edit)),
            keys_in_replay.run_if(in_state(Screen::Replay)),
            show_card,
        )
            .in_set(Layer::Dialogs),
    );
}

#[derive(Resource, Default)]
pub(super) struct KeysCard {
    pub open: bool,
}

const KEYS: [(&str, &str); 17] = [
    ("Left click, drag", "Select, move, attack, work a door"),
    ("Right click", "A token's menu"),
    ("Right or middle drag; wheel", "Pan; zoom"),
    ("F", "Fit the map to the window"),
    ("Space", "Add a waypoint; in a replay, play or pause"),
    ("Arrows", "Step; in a replay, back and forward"),
    ("1–9", "The action bar"),
    ("N", "End the turn"),
    ("Tab", "Next token"),
    ("Esc", "Cancel"),
    ("Ctrl+Z; Ctrl+Shift+Z or Ctrl+Y", "Undo; redo"),
    ("Ctrl+S; Ctrl+O", "Save the scene, or a copy of the record; open"),
    ("Ctrl+plus; Ctrl+minus", "A larger or smaller interface"),
    ("M; T; P", "Ruler; template; ping"),
    ("G; R; H", "The GM's hand; reveal; hide"),
    ("/", "Type a command; Tab completes it"),
    ("?", "These keys"),
];

/// Takes a key press, unless someone is typing.
pub(super) fn tapped(ctx: &Context, key: Key) -> bool {
    !ctx.text_edit_focused() && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// Ctrl, or Cmd, with a key. egui misses a chord that is pressed and released within one frame,
/// so the modifier is read from Bevy.
fn chord(ctx: &Context, keys: &ButtonInput<KeyCode>, key: Key) -> bool {
    use KeyCode::{ControlLeft, ControlRight, SuperLeft, SuperRight};
    was_down(keys, [ControlLeft, ControlRight, SuperLeft, SuperRight])
        && !ctx.text_edit_focused()
        && ctx.input(|input| input.key_pressed(key))
}

fn was_down<const N: usize>(keys: &ButtonInput<KeyCode>, any_of: [KeyCode; N]) -> bool {
    keys.any_pressed(any_of) || keys.any_just_released(any_of)
}

/// Takes a typed character, wherever the keyboard's layout has it.
pub(super) fn typed(ctx: &Context, character: &str) -> bool {
    let is_it = |event: &mut egui::Event| matches!(event, egui::Event::Text(text) if text == character);
    !ctx.text_edit_focused() && ctx.input_mut(|input| input.events.extract_if(.., is_it).count() > 0)
}

fn keys_everywhere(
    surface: Res<Surface>,
    keys: Res<ButtonInput<KeyCode>>,
    mut files: MessageWriter<FileRequest>,
    mut card: ResMut<KeysCard>,
    mut settings: ResMut<Settings>,
) {
    let ctx = surface.ctx();
    files.write_batch(chord(ctx, &keys, Key::O).then_some(FileRequest::Browse));
    files.write_batch(chord(ctx, &keys, Key::S).then_some(FileRequest::SaveCopy));
    let [larger, plus, smaller] = [Key::Equals, Key::Plus, Key::Minus].map(|key| chord(ctx, &keys, key));
    settings.rescale(i16::from(larger || plus) - i16::from(smaller));
    card.open ^= typed(ctx, "?");
}

/// The first for undo, and the second for redo.
fn undo_or_redo<T>(ctx: &Context, keys: &ButtonInput<KeyCode>, undo: T, redo: T) -> Option<T> {
    let (z, shifted) = (chord(ctx, keys, Key::Z), was_down(keys, [KeyCode::ShiftLeft, KeyCode::ShiftRight]));
    if z && !shifted { Some(undo) } else { (z || chord(ctx, keys, Key::Y)).then_some(redo) }
}

fn keys_in_play(surface: Res<Surface>, keys: Res<ButtonInput<KeyCode>>, mut intents: MessageWriter<Intent>) {
    intents.write_batch(undo_or_redo(surface.ctx(), &keys, Intent::Undo, Intent::Redo));
}

fn keys_in_the_editor(
    surface: Res<Surface>,
    keys: Res<ButtonInput<KeyCode>>,
    mut requests: MessageWriter<Request>,
) {
    requests.write_batch(undo_or_redo(surface.ctx(), &keys, Request::Undo, Request::Redo));
    requests.write_batch(chord(surface.ctx(), &keys, Key::S).then_some(Request::Save));
}

fn keys_in_replay(surface: Res<Surface>, mut transport: MessageWriter<Transport>) {
    let ctx = surface.ctx();
    let bindings = [
        (Key::Space, Transport::PlayOrPause),
        (Key::ArrowRight, Transport::Forward),
        (Key::ArrowLeft, Transport::Back),
        (Key::Home, Transport::Seek(0)),
        (Key::End, Transport::Seek(usize::MAX)),
    ];
    transport
        .write_batch(bindings.into_iter().filter_map(|(key, control)| tapped(ctx, key).then_some(control)));
}

fn show_card(surface: Res<Surface>, layout: Res<Layout>, mut card: ResMut<KeysCard>) {
    let ctx = surface.ctx();
    if card.open {
        dialog(ctx, "keys", Align2::CENTER_CENTER, layout.screen.center(), RAISED, |ui| {
            ui.set_width(480.0);
            ui.label(strong("Mouse and keys", 17.0));
            for (keys, effect) in KEYS {
                row(ui, strong(keys, 13.0), muted(effect));
            }
        });
        card.open = !ctx.input(|input| input.pointer.any_pressed() || input.key_pressed(Key::Escape));
    }
}
