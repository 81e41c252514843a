//! The acting creature, what it has left to spend, and what it can do.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align2, Key, Sense, Ui, vec2},
};
use itertools::Itertools;

use super::top_bar::seats;
use crate::{
    app::{
        Layer, Screen, icons,
        keys::tapped,
        layout::Layout,
        map::{Aim, Planner},
        playback::Transport,
        session::{Intent, Session},
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::{Cost, Creature, Lookup, Progress},
    command::{Act, Command},
    grid::Feet,
    names::capitalize,
    rules::{self, Choice, Offer, Weapon},
    table::Seat,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show.in_set(Layer::Panels).run_if(in_state(Screen::Play).and_then(resource_exists::<Session>)),
    );
}

const SLOT: egui::Vec2 = vec2(76.0, 70.0);
const NUMBER_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

#[derive(bevy::ecs::system::SystemParam)]
struct Bar<'w> {
    stage: Res<'w, Stage>,
    session: Res<'w, Session>,
    planner: Res<'w, Planner>,
    aim: ResMut<'w, Aim>,
    intents: MessageWriter<'w, Intent>,
    transport: MessageWriter<'w, Transport>,
}

fn show(mut contexts: EguiContexts, layout: Res<Layout>, mut bar: Bar) -> Result {
    panel(contexts.ctx_mut()?, "action bar", layout.bottom_bar, from_the_right(), |ui| {
        bar.main_buttons(ui);
        ui.with_layout(across(), |ui| bar.contents(ui));
    });
    Ok(())
}

impl Bar<'_> {
    fn main_buttons(&mut self, ui: &mut Ui) {
        let (world, session) = (self.stage.world(), &self.session);
        let can_start = rules::check(world, &Command::Start).is_ok();
        let intent = match world.fight().progress {
            Progress::On if session.paused => {
                main_button(ui, "Let it play on", 58.0).clicked().then_some(Intent::Resume)
            }
            Progress::On if session.awaits_command() => {
                let clicked = main_button(ui, "End turn  N", 58.0).clicked();
                (clicked || tapped(ui.ctx(), Key::N)).then(|| Command::End.into())
            }
            Progress::On => None,
            Progress::NotBegun => (can_start && main_button(ui, "Roll initiative", 58.0).clicked())
                .then(|| Command::Start.into()),
            Progress::Over { .. } => {
                self.transport.write_batch(
                    main_button(ui, "Watch the replay", 58.0).clicked().then_some(Transport::Watch),
                );
                let contested = !world.living().map(Creature::side).all_equal();
                (contested && button(ui, "Fight again", false).clicked()).then(|| Command::Start.into())
            }
        };
        self.intents.write_batch(intent);
    }

    fn contents(&mut self, ui: &mut Ui) {
        let world = self.stage.world();
        let Some(actor) = self.aim.actor(world) else {
            ui.vertical(|ui| {
                egui::ScrollArea::vertical().show(ui, |ui| seats(ui, &self.session, &mut self.intents))
            });
            ui.add_space(12.0);
            let hint = match world.creatures().next() {
                Some(_) => "Out of combat, anyone acts freely: click a token, then a square.",
                None => "This map has nobody on it. Name it in a scene file to add creatures.",
            };
            ui.add(egui::Label::new(muted(hint)).wrap());
            return;
        };
        summary(ui, actor);
        if self.session.table.seat(actor.side()) == Seat::Bot && world.fight().is_on() {
            ui.label(muted("The computer is playing this side.").size(14.0));
            self.intents.write_batch(
                button(ui, "Take over", false).clicked().then_some(Intent::Seat(actor.side(), Seat::Person)),
            );
            return;
        }
        let planned =
            self.planner.plan.as_ref().and_then(|plan| Some(&plan.as_ref().ok()?.blow.as_ref()?.weapon));
        let lit = planned.or(self.aim.weapon.as_ref()).cloned().map(Choice::Attack);
        match slots(ui, actor, lit.as_ref()) {
            Some(Choice::Attack(weapon)) => {
                self.aim.weapon = Some(weapon).filter(|weapon| Some(weapon) != self.aim.weapon.as_ref())
            }
            Some(Choice::Act(act)) => drop(self.intents.write(Command::Act(actor.id, act).into())),
            None => {}
        }
    }
}

fn summary(ui: &mut Ui, who: Creature) {
    let (rect, _) = ui.allocate_exact_size(vec2(292.0, 66.0), Sense::hover());
    let (painter, words) = (ui.painter(), rect.min + vec2(68.0, 0.0));
    portrait(painter, rect.left_center() + vec2(28.0, 0.0), 27.0, who);
    let name = fitted(
        painter,
        words + vec2(0.0, 21.0),
        Align2::LEFT_BOTTOM,
        who.name().as_str(),
        bold(16.5),
        TEXT,
        104.0,
    );
    let figures = format!("{} / {} HP · AC {}", who.health().hp, rules::maximum_hp(who), who.stats().ac);
    fitted(
        painter,
        name.right_bottom() + vec2(8.0, -1.0),
        Align2::LEFT_BOTTOM,
        &figures,
        regular(12.0),
        MUTED,
        rect.right() - name.right(),
    );

    let budget = who.budget();
    let mut at = words + vec2(5.0, 36.0);
    for (cost, colour) in [(Cost::Action, GREEN), (Cost::Bonus, GOLD), (Cost::Reaction, VIOLET)] {
        let more_attacks = cost == Cost::Action && budget.attacks_left > 0;
        let left = !budget.spent.contains(cost) || more_attacks;
        painter.circle(at, 4.0, if left { colour } else { PANEL }, (1.0, if left { colour } else { FAINT }));
        let label =
            if more_attacks { format!("Attack ×{}", budget.attacks_left) } else { capitalize(cost.into()) };
        at.x = painter
            .text(
                at + vec2(9.0, 0.0),
                Align2::LEFT_CENTER,
                label,
                regular(12.0),
                if left { MUTED } else { FAINT },
            )
            .right()
            + 16.0;
    }
    let left = rules::movement_left(who);
    let whole = (left + budget.moved).max(Feet(1));
    let bar = egui::Rect::from_min_size(words + vec2(0.0, 54.0), vec2(134.0, 6.0));
    meter(painter, bar, left.0 as f32 / whole.0 as f32, BLUE);
    painter.text(
        bar.right_center() + vec2(8.0, 0.0),
        Align2::LEFT_CENTER,
        format!("{} of {}", left.0, left + budget.moved),
        regular(12.0),
        MUTED,
    );
}

/// As many offers as fit, and a menu for the rest. Returns the one picked.
fn slots(ui: &mut Ui, who: Creature, lit: Option<&Choice>) -> Option<Choice> {
    let armed = rules::weapons(who).count() > 1;
    let is_minor = |offer: &Offer| match &offer.choice {
        Choice::Attack(name) => armed && Weapon::Unarmed.answers_to(name),
        Choice::Act(act) => matches!(act, Act::Drop(_) | Act::Swap { .. }),
    };
    let (mut minor, mut major): (Vec<_>, Vec<_>) = rules::offers(who).into_iter().partition(is_minor);
    ui.spacing_mut().item_spacing.x = 6.0;
    let room = ((ui.available_width() / (SLOT.x + 6.0)) as usize).clamp(1, NUMBER_KEYS.len() + 1) - 1;
    minor.splice(..0, major.split_off(room.min(major.len())));

    let mut picked = None;
    for (index, offer) in major.into_iter().enumerate() {
        let allowed = offer.refusal.is_none();
        let response = slot(
            ui,
            &(index + 1).to_string(),
            icons::choice(&offer.choice),
            &offer.label,
            allowed,
            lit == Some(&offer.choice),
        );
        if response.on_hover_text(tip(&offer)).clicked() || allowed && tapped(ui.ctx(), NUMBER_KEYS[index]) {
            picked = Some(offer.choice);
        }
    }
    if !minor.is_empty() {
        let more = slot(
            ui,
            "",
            icons::DOTS_THREE,
            "More",
            true,
            minor.iter().any(|offer| lit == Some(&offer.choice)),
        );
        egui::Popup::menu(&more).align(egui::RectAlign::TOP).show(|ui| {
            egui::ScrollArea::vertical().max_height(520.0).show(ui, |ui| {
                for offer in minor {
                    if ui
                        .add_enabled(offer.refusal.is_none(), egui::Button::new(&offer.label))
                        .on_disabled_hover_text(tip(&offer))
                        .clicked()
                    {
                        picked = Some(offer.choice);
                    }
                }
            });
        });
    }
    picked
}

fn tip(offer: &Offer) -> String {
    match (&offer.refusal, &offer.choice) {
        (Some(refusal), _) => format!("{}: {refusal}", offer.label),
        (None, Choice::Act(_)) => offer.label.clone(),
        (None, _) => format!("{}: then click a target", offer.label),
    }
}

fn slot(ui: &mut Ui, key: &str, icon: &str, label: &str, enabled: bool, lit: bool) -> egui::Response {
    let response = tile(ui, SLOT, enabled, lit);
    let (painter, rect, colour) = (ui.painter(), response.rect, if enabled { TEXT } else { FAINT });
    painter.text(rect.min + vec2(7.0, 5.0), Align2::LEFT_TOP, key, regular(10.5), MUTED);
    let font = if icon == icons::DOTS_THREE { outline_icon } else { solid_icon };
    painter.text(rect.center_top() + vec2(0.0, 25.0), Align2::CENTER_CENTER, icon, font(23.0), colour);
    let mut job = egui::text::LayoutJob::simple(label.into(), bold(11.0), colour, SLOT.x - 4.0);
    (job.wrap.max_rows, job.halign) = (2, egui::Align::Center);
    let galley = painter.layout_job(job);
    painter.galley(rect.center_bottom() - vec2(0.0, 17.0 + galley.size().y / 2.0), galley, colour);
    response
}
