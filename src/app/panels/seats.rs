//! Who runs each side and creature, and with whose dice.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Key, Ui, vec2},
};
use itertools::Itertools;
use strum::VariantArray;

use crate::{
    app::{
        Layer, Screen,
        handover::has_rivals,
        keys::tapped,
        layout::{Layout, Surface},
        session::{Intent, Session, in_play},
        settings::Settings,
        stage::Stage,
        theme::*,
        widgets::{switch, *},
    },
    battle::{Creature, Lookup},
    command::{Cast, Roller, SideId},
    names::{Name, capitalize, fold},
    rules,
    seats::{Habit, Seat, Seats},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SeatsCard>();
    app.add_systems(OnExit(Screen::Play), |mut card: ResMut<SeatsCard>| *card = default());
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_play));
}

#[derive(Resource, Default)]
pub(super) struct SeatsCard {
    pub open: bool,
    /// The sides whose monsters are listed one by one.
    unfolded: Vec<SideId>,
    newcomer: String,
}

/// Changes a copy of the seats, to be handed to the table.
pub(in crate::app) struct Usher<'a> {
    world: &'a World,
    seats: Seats,
    before: &'a Seats,
    choices: Vec<Seat>,
}

impl<'a> Usher<'a> {
    pub fn new(session: &'a Session, settings: &Settings) -> Self {
        let (world, before) = (session.table.world(), session.table.seats());
        let named = settings.players.iter().cloned().map(Seat::Player);
        let seated = world.creatures().map(|who| before.of(who).clone());
        let all = [Seat::Gm, Seat::Bot, Seat::players()].into_iter().chain(named).chain(seated);
        Self {
            world,
            seats: before.clone(),
            before,
            choices: all.unique_by(|seat| (seat.is_person(), fold(&seat.to_string()))).collect(),
        }
    }

    pub fn finish(self) -> Option<Intent> {
        (self.seats != *self.before).then_some(Intent::Seats(self.seats))
    }

    fn people_for(&self, side: SideId) -> Seat {
        if self.world.creatures().any(|who| who.side() == side && who.identity().hero) {
            Seat::players()
        } else {
            Seat::Gm
        }
    }

    /// From the computer, which has it or its whole side.
    pub fn take_over(&mut self, who: Creature) {
        let people = self.people_for(who.side());
        match self.seats.of_side(who.side()) {
            Seat::Bot => self.seats.manner_mut(who.side()).seat = Some(people),
            _ => self.seats.manner_mut(who.id).seat = None,
        }
        self.seats.manner_mut(who.id).seat.take_if(|seat| *seat == Seat::Bot);
    }

    /// A short row for each side.
    pub fn sides_in_brief(&mut self, ui: &mut Ui) {
        egui::Grid::new("seats").spacing([6.0, 4.0]).show(ui, |ui| {
            for (_, side) in self.world.side_names() {
                ui.label(side_heading(self.world, side));
                let is_person = self.seats.of_side(side).is_person();
                for (label, seat) in [("People", self.people_for(side)), ("Computer", Seat::Bot)] {
                    if chip(ui, label, seat.is_person() == is_person) && seat.is_person() != is_person {
                        self.seats.seat_side(self.world, side, seat);
                    }
                }
                self.dice(ui, side.into());
                ui.end_row();
            }
        });
    }

    fn pick(&self, ui: &mut Ui, now: &Seat) -> Option<Seat> {
        self.choices.iter().filter(|&seat| chip(ui, seat.to_string(), seat == now)).last().cloned()
    }

    fn side(&mut self, ui: &mut Ui, side: SideId) {
        if let Some(seat) = self.pick(ui, self.seats.of_side(side)) {
            self.seats.seat_side(self.world, side, seat);
        }
    }

    pub fn creature(&mut self, ui: &mut Ui, who: Creature) {
        if let Some(seat) = self.pick(ui, self.seats.of(who)) {
            self.seats.manner_mut(who.id).seat =
                Some(seat).filter(|seat| seat != self.seats.of_side(who.side()));
        }
    }

    pub fn dice(&mut self, ui: &mut Ui, roller: Roller) {
        let real = self.seats.has_real_dice(self.world, roller);
        if chip(ui, "Real dice", real) {
            self.seats.manner_mut(roller).real_dice = Some(!real);
        }
    }

    /// Ask, always or never, for each thing that it can be asked about.
    pub fn habits(&mut self, ui: &mut Ui, who: Creature) {
        for topic in rules::topics(who) {
            let now = self.seats.manner(who.id).map(|manner| manner.habit(&topic)).unwrap_or_default();
            controls(ui, |ui| {
                for &habit in
                    Habit::VARIANTS.iter().filter(|&&habit| chip(ui, habit.to_string(), habit == now))
                {
                    self.seats.manner_mut(who.id).set_habit(topic.clone(), habit);
                }
                ui.label(capitalize(&fold(&topic.to_string())));
            });
        }
    }
}

fn side_heading(world: &World, side: SideId) -> egui::RichText {
    strong(world.side_name(side).title(), 13.5).color(side_tint(world, side))
}

fn show(
    (surface, layout): (Res<Surface>, Res<Layout>),
    (stage, session): (Res<Stage>, Res<Session>),
    mut settings: ResMut<Settings>,
    mut card: ResMut<SeatsCard>,
    mut intents: MessageWriter<Intent>,
) {
    if !card.open {
        return;
    }
    let (ctx, mut usher) = (surface.ctx(), Usher::new(&session, &settings));
    dialog(ctx, "seats", Align2::RIGHT_TOP, layout.map.right_top() + vec2(-6.0, 48.0), RAISED, |ui| {
        ui.set_width(660.0);
        ui.label(strong("Who plays whom", 17.0));
        controls(ui, |ui| roll_call(ui, &mut settings.players, &mut card.newcomer));
        ui.separator();
        let room = layout.map.height() - 220.0;
        egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
            for (_, side) in stage.world().side_names() {
                let members = stage.world().living().filter(|who| who.side() == side).collect_vec();
                seat_row(ui, side_heading(stage.world(), side), |ui| {
                    usher.dice(ui, side.into());
                    usher.side(ui, side);
                    if members.iter().any(|who| !who.identity().hero) {
                        toggle(ui, "One by one", side, &mut card.unfolded);
                    }
                });
                for who in
                    members.into_iter().filter(|who| who.identity().hero || card.unfolded.contains(&side))
                {
                    seat_row(ui, egui::RichText::new(format!("   {}", who.name())), |ui| {
                        usher.dice(ui, who.id.into());
                        usher.creature(ui, who);
                    });
                }
            }
        });
        ui.separator();
        ui.horizontal(|ui| {
            card.open = !(main_button(ui, "Done", 34.0).clicked() || tapped(ctx, Key::Escape));
            if has_rivals(&session.table) {
                switch(
                    ui,
                    "Opposing players share a screen: show each only what their side sees",
                    &mut settings.curtain,
                );
            }
        });
    });
    intents.write_batch(usher.finish());
}

fn seat_row(ui: &mut Ui, name: egui::RichText, chips: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(110.0, 28.0), across(), |ui| {
            ui.set_min_size(vec2(110.0, 28.0));
            ui.add(egui::Label::new(name).truncate());
        });
        ui.spacing_mut().item_spacing.x = 4.0;
        controls(ui, chips);
    });
}

fn roll_call(ui: &mut Ui, players: &mut Vec<Name>, newcomer: &mut String) {
    let field = egui::TextEdit::singleline(newcomer)
        .hint_text(muted("A player's name, then Enter"))
        .char_limit(24)
        .margin(6);
    let field = ui.add(field.desired_width(190.0));
    if field.lost_focus()
        && let Ok(name) = std::mem::take(newcomer).parse::<Name>()
    {
        players.extend((!players.contains(&name)).then_some(name));
        if ui.input_mut(|input| input.consume_key(default(), Key::Enter)) {
            field.request_focus();
        }
    }
    players.retain(|name| !ui.button(format!("{name}  ×")).on_hover_text("Forget this name").clicked());
}
