//! A token's right-click menu: the GM's edits, and checks.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, DragValue, Key, Pos2, Ui},
};
use itertools::Itertools;

use super::{
    Aim,
    tokens::resting_place,
    toolbox::{Tool, Toolbox},
};
use crate::{
    app::{
        Layer, Screen, Step,
        gm_tools::{Entries, GmTools},
        layout::Surface,
        panels::seats::Usher,
        session::{Intent, Session, in_play},
        settings::Settings,
        stage::{Cut, Stage},
        theme::RAISED,
        widgets::*,
    },
    battle::{Creature, Initiative, Lookup, Readied},
    command::{Ailment, Arrival, Command, CreatureId, Edit, Mould, Sway},
    content::{Checks, Knack, Takes, equipment},
    grid::Feet,
    names::{Name, capitalize, fold},
    rules::{self, Known},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TokenMenu>();
    let close = |mut menu: ResMut<TokenMenu>| menu.open(None);
    app.add_systems(OnExit(Screen::Play), close);
    app.add_systems(Update, close.in_set(Step::Animate).run_if(on_message::<Cut>));
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_play));
}

/// The most that are listed.
const MOST_ITEMS: usize = 30;
const MOST_HELPERS: usize = 8;

#[derive(Resource, Default)]
pub(super) struct TokenMenu {
    open: Option<(CreatureId, Pos2)>,
    /// The button has gone down outside it, and it closes when that comes up.
    closing: bool,
    entries: Entries,
    /// To push, lift or send it by.
    feet: Option<u32>,
    count: Option<i16>,
    tab: Tab,
    /// What is typed to find an item to give it.
    item: String,
    /// Who helps it with a check, or adds a score to its own; and what the scores must come to.
    helpers: Vec<CreatureId>,
    total: Option<u16>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
enum Tab {
    #[default]
    Health,
    Rolls,
    #[strum(to_string = "Place and turn")]
    Place,
    Items,
    Seat,
}

impl TokenMenu {
    pub fn open(&mut self, on: Option<(CreatureId, Pos2)>) {
        (self.open, self.closing, self.count) = (on, false, None);
        (self.item, self.helpers) = default();
    }

    /// A click that closes the menu should do nothing else.
    pub fn was_open(&self) -> bool {
        self.open.is_some()
    }
}

fn show(
    surface: Res<Surface>,
    (stage, session, settings): (Res<Stage>, Res<Session>, Res<Settings>),
    mut menu: ResMut<TokenMenu>,
    mut aim: ResMut<Aim>,
    mut toolbox: ResMut<Toolbox>,
    mut intents: MessageWriter<Intent>,
) {
    let ctx = surface.ctx();
    let Some((who, at)) = menu.open.filter(|&(who, _)| !stage.world().creature(who).is_a_stranger()) else {
        return menu.open(None);
    };
    aim.selected = Some(who);
    let (in_a_submenu, mut usher) = (egui::Popup::is_any_open(ctx), Usher::new(&session, &settings));
    let (mut tools, mut steps_in, mut is_lifted) =
        (GmTools { world: stage.world(), targets: &[who], chosen: None }, false, false);
    let who = stage.world().creature(who);
    let response = dialog(ctx, "token menu", Align2::LEFT_TOP, at, RAISED, |ui| {
        ui.set_width(380.0);
        row(ui, strong(who.name().as_str(), 15.0), muted(session.table.seats().of(who).to_string()));
        steps_in = has_something_out_of_turn(who)
            && ui.button("Act in this turn: a legendary action or a reaction").clicked();
        if stage.is_for_the_gm() {
            tabs(ui, &mut menu.tab, 13.0);
        }
        match if stage.is_for_the_gm() { menu.tab } else { Tab::Seat } {
            Tab::Health => health(ui, who, &mut tools, &mut menu.entries),
            Tab::Rolls => rolls(ui, who, &mut tools, &mut menu),
            Tab::Place => is_lifted = place(ui, who, &mut tools, &mut menu),
            Tab::Items => items(ui, who, &mut tools, &mut menu.item),
            Tab::Seat => {
                controls(ui, |ui| usher.creature(ui, who));
                controls(ui, |ui| usher.dice(ui, who.id.into()));
                usher.habits(ui, who);
            }
        }
    });
    if steps_in {
        *aim = Aim::stepping_in(who.id);
    }
    if is_lifted {
        *toolbox = Toolbox::holding(Some(Tool::Hand));
        toolbox.from = Some(resting_place(who));
    }
    let (pressed, released, escaped) = ctx.input(|input| {
        (input.pointer.primary_pressed(), input.pointer.primary_released(), input.key_pressed(Key::Escape))
    });
    menu.closing |= pressed
        && !in_a_submenu
        && !ctx.pointer_interact_pos().is_some_and(|pointer| response.rect.contains(pointer));
    if tools.chosen.is_some() || steps_in || is_lifted || escaped || menu.closing && released {
        menu.open(None);
    }
    intents.write_batch(tools.chosen.map(Intent::from).or(usher.finish()));
}

fn has_something_out_of_turn(who: Creature) -> bool {
    let is_for_other_turns =
        |known: Known| matches!(known.power.takes(), Takes::Reaction | Takes::Legendary(_));
    who.world.fight().is_on()
        && who.is_alive()
        && !rules::has_the_turn(who)
        && rules::callable(who).any(is_for_other_turns)
}

fn health(ui: &mut Ui, who: Creature, tools: &mut GmTools, entries: &mut Entries) {
    if who.get::<Readied>().is_some() {
        tools.edit(ui, "The trigger happens", Edit::Trigger);
    }
    tools.hit_points(ui, entries);

    tools.conditions(ui, entries);
    let own = who
        .statuses()
        .iter()
        .filter(|status| !status.gives.has(Knack::Inured))
        .map(|status| &status.gives.name);
    let lasting = own
        .chain(rules::made_by(who).map(|origin| &origin.name))
        .unique_by(|name| name.folded())
        .collect_vec();
    if !lasting.is_empty() {
        ui.horizontal_wrapped(|ui| {
            lasting
                .into_iter()
                .for_each(|name| tools.edit(ui, &format!("End {name}"), Edit::Dispel(name.clone())))
        });
    }
    controls(ui, |ui| {
        let injuries = who.world.rules().lingering_injuries.then_some(Ailment::Injury);
        for ailment in [Ailment::Exhaustion].into_iter().chain(injuries) {
            ui.label(muted(capitalize(&ailment.to_string())));
            tools.edit(ui, "−", Edit::Clear(ailment));
            tools.edit(ui, "+", Edit::Give(ailment));
        }
    });
    tools.edit(ui, "Give back slots and uses", Edit::Refresh);
}

fn rolls(
    ui: &mut Ui,
    who: Creature,
    tools: &mut GmTools,
    TokenMenu { entries, helpers, total, .. }: &mut TokenMenu,
) {
    let rules = who.world.rules();
    tools.rolls(ui, entries, helpers.first().copied());
    controls(ui, |ui| {
        ui.label(muted("Helped by"));
        let allies = who.world.living().filter(|other| other.side() == who.side() && other.id != who.id);
        for ally in allies
            .k_smallest_by_key(MOST_HELPERS, |ally| (who.world.distance(who.space(), ally.space()), ally.id))
        {
            toggle(ui, ally.name().as_str(), ally.id, helpers);
        }
    });
    if rules.checks == Checks::RollUnder {
        controls(ui, |ui| {
            let (total, ability) = (total.get_or_insert(30), entries.aptitude.ability());
            ui.add(DragValue::new(total).range(1..=999).prefix("Needs "));
            let team = [who.id].into_iter().chain(helpers.iter().copied()).collect_vec();
            tools.offer(ui, &format!("Add up their {}", ability.label()), false, |_| {
                Command::Combine(ability, *total, team.clone())
            });
        });
    }
    if rules.has_action(rules.advantage) {
        controls(ui, |ui| {
            ui.label(muted("Its next roll has"));
            Sway::ALL.iter().for_each(|&sway| tools.edit(ui, sway.into(), Edit::Sway(sway)));
        });
    }
    if rules.morale {
        tools.offer(ui, "Its side checks morale", false, |_| Command::Morale(who.side()));
    }
}

/// Whether it is to be picked up and carried.
fn place(
    ui: &mut Ui,
    who: Creature,
    tools: &mut GmTools,
    TokenMenu { feet, count, .. }: &mut TokenMenu,
) -> bool {
    let mut is_lifted = false;
    controls(ui, |ui| {
        is_lifted = chip(ui, "Move freely", false);
        let twin = Arrival { base: Mould::Copy(who.id), at: who.position().place(), count: 1, side: None };
        tools.offer(ui, "Add another", false, |_| Command::Add(twin.clone()));
        tools.edit(ui, "Remove", Edit::Remove);
    });
    controls(ui, |ui| {
        let feet = feet.get_or_insert(10);
        ui.add(DragValue::new(feet).range(5..=1_000_000).suffix(" ft"));
        if let Some(way) =
            egui::Popup::menu(&ui.button("Push…")).show(|ui| compass(ui, 0.0)).and_then(|menu| menu.inner)
        {
            tools.chosen = Some(Command::Edit(who.id, Edit::Push(way, Feet(*feet))));
        }
        tools.edit(ui, "Lift", Edit::Lift(Feet(*feet)));
        tools.edit(ui, "Send away", Edit::Send(Feet(*feet)));
    });
    controls(ui, |ui| {
        let count = count.get_or_insert(who.get::<Initiative>().map_or(10, |count| count.0 as i16));
        ui.add(DragValue::new(count).speed(0.1));
        tools.edit(ui, "Set initiative", Edit::Initiative(*count));
    });
    is_lifted
}

fn items(ui: &mut Ui, who: Creature, tools: &mut GmTools, wanted: &mut String) {
    ui.label(muted(if who.items().next().is_some() { "Take away" } else { "It has nothing." }));
    controls(ui, |ui| {
        for name in who.items().map(|item| item.name()).unique_by(|name| name.folded()).take(MOST_ITEMS) {
            let count = who.items().filter(|item| item.name() == name).count();
            let count = if count > 1 { format!(" ({count})") } else { String::new() };
            tools.edit(ui, &format!("{}{count}  ×", name.title()), Edit::Strip(name.clone()));
        }
    });
    ui.add(
        egui::TextEdit::singleline(wanted)
            .hint_text(muted("Find an item to give it"))
            .margin(6)
            .desired_width(f32::INFINITY),
    );
    let words = fold(wanted);
    let all =
        who.world.items().map(|item| item.name().folded()).chain(equipment().keys().map(String::as_str));
    controls(ui, |ui| {
        for name in
            all.filter(|name| !words.is_empty() && name.contains(&words)).unique().take(MOST_ITEMS / 3)
        {
            tools.edit(ui, &format!("+ {name}"), Edit::Grant(Name::new(name)));
        }
    });
}
