//! Lets the window sleep until there is something to draw.

use std::time::Duration;

use bevy::{
    ecs::entity::EntityHashMap,
    prelude::*,
    window::{RequestRedraw, WindowCloseRequested},
    winit::{UpdateMode, WinitSettings},
};
use bevy_egui::{EguiInput, EguiPreUpdateSet, egui};

pub(super) fn plugin(app: &mut App) {
    let on_input = UpdateMode::reactive_low_power(Duration::from_secs(3600));
    app.insert_resource(WinitSettings { focused_mode: on_input, unfocused_mode: on_input });
    app.add_systems(
        PreUpdate,
        drop_unchanged_modifiers.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
    );
    // Bevy takes a further frame to close a window.
    let stay = |mut awake: ResMut<Awake>| awake.stay();
    app.add_systems(Last, (stay.run_if(on_message::<WindowCloseRequested>), request_redraw).chain());
}

/// Assets, state changes and egui's layout each take a frame or two to reach the screen.
const FRAMES_TO_SETTLE: u8 = 6;

/// Frames still to draw before sleeping.
#[derive(Resource)]
pub(super) struct Awake(u8);

impl Default for Awake {
    fn default() -> Self {
        Self(FRAMES_TO_SETTLE)
    }
}

impl Awake {
    /// False when there are none left.
    pub fn use_a_frame(&mut self) -> bool {
        self.0.checked_sub(1).inspect(|&left| self.0 = left).is_some()
    }

    pub fn stay(&mut self) {
        self.0 = FRAMES_TO_SETTLE;
    }
}

fn request_redraw(mut awake: ResMut<Awake>, mut redraw: MessageWriter<RequestRedraw>) {
    redraw.write_batch(awake.use_a_frame().then_some(RequestRedraw));
}

/// bevy_egui reports the modifier keys every frame, which egui takes for input and so never rests.
fn drop_unchanged_modifiers(
    mut inputs: Query<(Entity, &mut EguiInput)>,
    mut last: Local<EntityHashMap<egui::Modifiers>>,
) {
    for (context, mut input) in &mut inputs {
        input.events.retain(|event| match *event {
            egui::Event::ModifiersChanged(now) => last.insert(context, now) != Some(now),
            _ => true,
        });
    }
}
