//! With `RUST_LOG=wargrid=debug`, says how long the program's own work took in each frame, drawing aside.

use std::time::Instant;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(FrameBegan(Instant::now()));
    app.add_systems(First, |mut began: ResMut<FrameBegan>| began.0 = Instant::now());
    app.add_systems(Last, |began: Res<FrameBegan>| debug!("frame: {} µs", began.0.elapsed().as_micros()));
}

#[derive(Resource)]
struct FrameBegan(Instant);
