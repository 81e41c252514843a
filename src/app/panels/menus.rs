//! The top bar's two menus.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{Button, DragValue, Ui, vec2};

use crate::{
    app::{
        Screen,
        file_requests::FileRequest,
        keys::KeysCard,
        playback::Transport,
        players_window::{PlayersWindow, Television},
        session::{Intent, Session},
        settings::Settings,
        stage::Stage,
        widgets::{switch, *},
    },
    battle::Lookup,
    command::{Cast, Command},
    grid::Light,
    names::capitalize,
    view::Audience,
};

/// All that they can ask for.
#[derive(SystemParam)]
pub(super) struct Menus<'w> {
    screen: Res<'w, State<Screen>>,
    stage: Res<'w, Stage>,
    session: Option<Res<'w, Session>>,
    players_window: Option<ResMut<'w, PlayersWindow>>,
    settings: ResMut<'w, Settings>,
    next_screen: ResMut<'w, NextState<Screen>>,
    keys_card: ResMut<'w, KeysCard>,
    pub intents: MessageWriter<'w, Intent>,
    files: MessageWriter<'w, FileRequest>,
    transport: MessageWriter<'w, Transport>,
    television: MessageWriter<'w, Television>,
}

fn entry(ui: &mut Ui, label: &str) -> bool {
    let clicked =
        ui.add(Button::new(label).right_text("").min_size(vec2(ui.available_width(), 0.0))).clicked();
    clicked.then(|| ui.close()).is_some()
}

impl Menus<'_> {
    pub fn live_session(&self) -> Option<&Session> {
        self.session.as_deref().filter(|_| *self.screen == Screen::Play)
    }

    pub fn general(&mut self, ui: &mut Ui) {
        ui.set_width(250.0);
        let (world, map) = (self.stage.world(), self.stage.map());
        if let Some(path) =
            self.live_session().map(|session| session.autosave.path().map(|path| path.display().to_string()))
        {
            controls(ui, |ui| {
                ui.label(muted("Light"));
                let picked = Light::ALL
                    .iter()
                    .rev()
                    .filter(|&&light| chip(ui, capitalize(light.into()), world.region(map).light == light));
                self.intents.write_batch(picked.map(|&light| Command::Light(map, light).into()));
            });
            self.transport.write_batch(entry(ui, "Watch the replay").then_some(Transport::Watch));
            self.intents.write_batch(
                (world.fight().is_on() && entry(ui, "Call the fight off")).then(|| Command::Stop.into()),
            );
            ui.label(muted(if path.is_some() {
                "Every command is saved as it is made"
            } else {
                "It is saved from its first command"
            }))
            .on_hover_text(path.unwrap_or_default());
        }
        if let Some(scene) = self.session.as_deref().and_then(|session| session.scene.as_ref())
            && entry(ui, "Edit this scene")
        {
            self.files.write(FileRequest::EditScene(Some(Box::new(scene.clone()))));
        }
        self.files.write_batch(entry(ui, "Save a copy of the record…").then_some(FileRequest::SaveCopy));
        self.files.write_batch(entry(ui, "Open a file…").then_some(FileRequest::Browse));
        controls(ui, |ui| {
            ui.label(muted("Interface size"));
            let smaller = chip(ui, "−", false);
            ui.label(format!("{:.0}%", self.settings.scale() * 100.0));
            self.settings.rescale(i16::from(chip(ui, "+", false)) - i16::from(smaller));
        });
        self.keys_card.open |= entry(ui, "Mouse and keys");
        if entry(ui, "Start screen") {
            self.next_screen.set(Screen::Start);
        }
    }

    pub fn players_window(&mut self, ui: &mut Ui) {
        ui.set_width(290.0);
        let label = if self.players_window.is_some() {
            "Close the players' window"
        } else {
            "Open the players' window"
        };
        self.television.write_batch(entry(ui, label).then_some(Television::OpenOrClose));
        ui.label(muted("It shows only what the party sees, and fills a second screen if there is one."));
        if let Some(window) = &mut self.players_window {
            self.television.write_batch(
                entry(ui, "Full screen, or not (F11 there)").then_some(Television::FullScreenOrNot),
            );
            controls(ui, |ui| {
                ui.label(muted("Seen by"));
                for (name, side) in self.stage.world().side_names() {
                    if chip(ui, name.title(), window.audience() == Some(Audience::Side(side))) {
                        window.audience = Some(Audience::Side(side));
                    }
                }
            });
        }
        switch(ui, "Show the log", &mut self.settings.players_log);
        controls(ui, |ui| {
            switch(ui, "One-inch squares, on a", &mut self.settings.inch_squares);
            ui.add(
                DragValue::new(&mut self.settings.screen_inches)
                    .range(Settings::SCREEN_INCHES)
                    .speed(0.2)
                    .suffix("″ screen"),
            );
        });
    }
}
