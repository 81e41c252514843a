//! The title, the turn order, undo and the menu.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align2, Sense, Ui, vec2},
};
use itertools::Itertools;

use crate::{
    app::{
        Layer, Screen,
        documents::FileRequest,
        icons,
        keys::KeysCard,
        layout::Layout,
        map::Aim,
        playback::Transport,
        session::{Intent, Session},
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::{Creature, Initiative, Lookup, Progress},
    command::{Cast, Command},
    grid::{Light, MapId},
    names::capitalize,
    rules,
    table::Seat,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels));
}

const TITLE_WIDTH: f32 = 196.0;
/// A narrower card puts the name under the portrait.
const ROOMY_CARD: f32 = 100.0;

/// All that the bar's buttons can ask for.
#[derive(SystemParam)]
struct Controls<'w> {
    screen: Res<'w, State<Screen>>,
    session: Option<Res<'w, Session>>,
    next_screen: ResMut<'w, NextState<Screen>>,
    keys_card: ResMut<'w, KeysCard>,
    intents: MessageWriter<'w, Intent>,
    files: MessageWriter<'w, FileRequest>,
    transport: MessageWriter<'w, Transport>,
}

fn show(
    mut contexts: EguiContexts,
    layout: Res<Layout>,
    stage: Res<Stage>,
    mut aim: ResMut<Aim>,
    mut controls: Controls,
    mut scrolled_at: Local<u64>,
) -> Result {
    let world = stage.world();
    panel(contexts.ctx_mut()?, "top bar", layout.top_bar, from_the_right(), |ui| {
        controls.buttons(ui, stage.map());
        ui.with_layout(across(), |ui| {
            title(ui, &stage);
            let changed = std::mem::replace(&mut *scrolled_at, stage.revision) != stage.revision;
            let order = match &world.fight().order[..] {
                [] => world.creatures().collect_vec(),
                order => {
                    {
                        let present =
                            order.iter().map(|&who| world.creature(who)).filter(|who| who.is_present());
                        // Whoever shares a turn is listed with the creature that leads it.
                        present
                            .filter(|&who| rules::leader(who).is_none())
                            .flat_map(|who| [who].into_iter().chain(rules::followers(who)))
                            .collect_vec()
                    }
                }
            };
            let width = (ui.available_width() / order.len() as f32 - 6.0).clamp(54.0, 128.0);
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.style_mut().always_scroll_the_only_direction = true;
            egui::ScrollArea::horizontal().id_salt(&stage.title).show(ui, |ui| {
                for who in order {
                    let card = turn_card(ui, who, width);
                    if changed && world.fight().acting == Some(who.id) {
                        card.scroll_to_me(Some(egui::Align::Center));
                    }
                    if card.clicked() {
                        aim.selected = Some(who.id);
                    }
                }
            });
        });
    });
    Ok(())
}

fn title(ui: &mut Ui, stage: &Stage) {
    let (world, (rect, _)) = (stage.world(), ui.allocate_exact_size(vec2(TITLE_WIDTH, 48.0), Sense::hover()));
    let moment = match world.fight().progress {
        Progress::NotBegun => "Before the fight".into(),
        Progress::On if world.fight().closing => "Closing turns".into(),
        Progress::On if world.fight().round == 0 => "Opening turns".into(),
        Progress::On => format!("Round {}", world.fight().round),
        Progress::Over { .. } => "After the fight".into(),
    };
    fitted(
        ui.painter(),
        rect.left_top(),
        Align2::LEFT_TOP,
        &stage.title,
        bold(if stage.title.chars().count() > 20 { 15.5 } else { 18.0 }),
        TEXT,
        TITLE_WIDTH,
    );
    fitted(
        ui.painter(),
        rect.left_bottom(),
        Align2::LEFT_BOTTOM,
        &format!("{moment} · {} rules", world.rules().name),
        regular(12.5),
        MUTED,
        TITLE_WIDTH,
    );
}

fn turn_card(ui: &mut Ui, who: Creature, width: f32) -> egui::Response {
    let leader = rules::leader(who).unwrap_or(who);
    let response = tile(ui, vec2(width, 54.0), true, rules::has_the_turn(who));
    if ui.is_rect_visible(response.rect) {
        let (painter, rect) = (ui.painter(), response.rect);
        let (colour, health) = (if who.is_alive() { TEXT } else { FAINT }, health_fraction(who));
        let count = leader.get::<Initiative>().map(|count| count.0.to_string());
        let (words, name_at, size) = if width >= ROOMY_CARD {
            portrait(painter, rect.left_center() + vec2(22.0, 0.0), 15.0, who);
            let words = egui::Rect::from_min_max(rect.min + vec2(43.0, 7.0), rect.max - vec2(7.0, 8.0));
            let caption = count.unwrap_or_else(|| who.world.side_name(who.side()).to_string());
            fitted(
                painter,
                words.min + vec2(0.0, 17.0),
                Align2::LEFT_TOP,
                &caption,
                regular(11.5),
                MUTED,
                words.width(),
            );
            (words, words.min, 12.5)
        } else {
            let words = rect.shrink2(vec2(6.0, 5.0));
            portrait(painter, words.min + vec2(12.0, 12.0), 12.0, who);
            painter.text(
                words.right_top() + vec2(0.0, 12.0),
                Align2::RIGHT_CENTER,
                count.unwrap_or_default(),
                regular(11.5),
                MUTED,
            );
            (words, words.min + vec2(0.0, 25.0), 10.5)
        };
        let name = abbreviate(who.name().as_str(), (words.width() / (size * 0.53)) as usize);
        fitted(painter, name_at, Align2::LEFT_TOP, &name, bold(size), colour, words.width() + 6.0);
        meter(painter, words.with_min_y(words.bottom() - 4.0), health, health_colour(health));
    }
    response.on_hover_text(who.name().as_str())
}

impl Controls<'_> {
    /// Laid out from the right.
    fn buttons(&mut self, ui: &mut Ui, map: MapId) {
        egui::Popup::menu(&icon_button(ui, icons::DOTS_THREE, true, "More")).show(|ui| self.menu(ui, map));
        let Some(session) = self.session.as_deref().filter(|_| *self.screen == Screen::Play) else { return };
        egui::Popup::menu(&icon_button(ui, icons::ROBOT, true, "Who plays each side"))
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| seats(ui, session, &mut self.intents));
        let record = session.table.record();
        for (icon, verb, deed, intent) in [
            (icons::ARROW_CLOCKWISE, "Redo", record.undone().next(), Intent::Redo),
            (icons::ARROW_COUNTER_CLOCKWISE, "Undo", record.deeds().next_back(), Intent::Undo),
        ] {
            let tip = deed.map_or_else(
                || format!("Nothing to {}", verb.to_lowercase()),
                |deed| format!("{verb}: {}", deed.command),
            );
            if icon_button(ui, icon, deed.is_some(), &tip).clicked() {
                self.intents.write(intent);
            }
        }
    }

    fn menu(&mut self, ui: &mut Ui, map: MapId) {
        if let Some(session) = self.session.as_deref().filter(|_| *self.screen == Screen::Play) {
            ui.horizontal(|ui| {
                ui.label(muted("Light"));
                for &light in Light::ALL.iter().rev() {
                    let is_chosen =
                        chip(ui, capitalize(light.into()), session.table.world().region(map).light == light);
                    self.intents.write_batch(is_chosen.then(|| Command::Light(map, light).into()));
                }
            });
            if ui.button("Watch the replay").clicked() {
                self.transport.write(Transport::Watch);
            }
            if session.table.world().fight().is_on() && ui.button("Call the fight off").clicked() {
                self.intents.write(Command::Stop.into());
            }
            let kept =
                session.record_path().map_or("The fight is recorded from its first command".into(), |path| {
                    format!("Recorded as it goes in {}", path.display())
                });
            if ui.button("Save a copy of the record…").on_hover_text(kept).clicked() {
                self.files.write(FileRequest::SaveCopy);
            }
        }
        if ui.button("Open a file…").clicked() {
            self.files.write(FileRequest::Browse);
        }
        self.keys_card.open |= ui.button("Mouse and keys").clicked();
        if ui.button("Start screen").clicked() {
            self.next_screen.set(Screen::Start);
        }
    }
}

/// A row for each side, to hand it to the computer or take it back.
pub(super) fn seats(ui: &mut Ui, session: &Session, intents: &mut MessageWriter<Intent>) {
    ui.spacing_mut().button_padding = vec2(10.0, 6.0);
    egui::Grid::new("seats").spacing([6.0, 4.0]).show(ui, |ui| {
        for (name, side) in session.table.world().side_names() {
            ui.label(strong(name.title(), 13.5).color(side_colour(side).lerp_to_gamma(TEXT, 0.45)));
            for (seat, label) in [(Seat::Person, "Person"), (Seat::Bot, "Computer")] {
                if chip(ui, label, session.table.seats.of(side) == seat) {
                    intents.write(Intent::Seat(side, seat));
                }
            }
            let real = session.table.seats.has_real_dice(session.table.world(), side.into());
            intents.write_batch(chip(ui, "Real dice", real).then_some(Intent::RealDice(side.into(), !real)));
            ui.end_row();
        }
    });
}
