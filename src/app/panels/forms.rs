//! The acts that need filling in: Ready, Help, Delay, flying and spells.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Ui},
};
use itertools::Itertools;

use super::spellbook::spellbook;
use crate::{
    app::{
        Layer, Screen,
        layout::Surface,
        map::{Aim, Planner, Viewport},
        session::Intent,
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::{Creature, Initiative, Lookup},
    command::{Act, Aid, Call, Command, CreatureId, Trigger},
    content::{Ability, Aimed, Aptitude, ReadyForm, Takes},
    grid::Feet,
    names::Name,
    rules::{self, Aiming, Choice, Form, Known},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_state(Screen::Play)));
}

/// How many of the nearest creatures a form lists.
const LISTED: usize = 8;

/// What has been filled in so far.
#[derive(Default)]
struct Draft {
    near: Vec<CreatureId>,
    told: String,
    weapon: Option<Name>,
    ally: Option<CreatureId>,
    aptitude: Option<Aptitude>,
    count: Option<i16>,
    slot: Option<u8>,
}

/// A form being shown, and what comes of it.
struct Sheet<'a> {
    who: Creature<'a>,
    draft: &'a mut Draft,
    command: Option<Command>,
    aiming: Option<Aiming>,
}

fn show(
    surface: Res<Surface>,
    view: Res<Viewport>,
    stage: Res<Stage>,
    planner: Res<Planner>,
    mut aim: ResMut<Aim>,
    mut intents: MessageWriter<Intent>,
    mut draft: Local<Draft>,
) {
    let Some((form, who)) = aim.form.zip(planner.actor().map(|who| stage.world().creature(who))) else {
        *draft = Draft::default();
        return;
    };
    let (mut sheet, (pivot, at)) =
        (Sheet { who, draft: &mut draft, command: None, aiming: None }, view.clear_of(Some(who)));
    dialog(surface.ctx(), "form", pivot, at, GOLD, |ui| {
        ui.set_width(if form == Form::Spells { 470.0 } else { 380.0 });
        match form {
            Form::Ready => sheet.ready(ui),
            Form::Help => sheet.help(ui),
            Form::Delay => sheet.delay(ui),
            Form::Spells => sheet.spells(ui),
            Form::Fly => sheet.fly(ui),
        }
        let cancelled = way_out(ui, "Cancel (Esc)");
        if cancelled || sheet.command.is_some() || sheet.aiming.is_some() {
            (aim.form, aim.aiming) = (None, sheet.aiming.take());
        }
    });
    intents.write_batch(sheet.command.map(Intent::from));
}

impl<'a> Sheet<'a> {
    fn offer(&mut self, ui: &mut Ui, label: &str, act: Act) {
        self.command = command_button(ui, self.who.world, label, Command::Act(self.who.id, act), false)
            .or(self.command.take());
    }

    fn nearest(&self, allied: bool) -> Vec<Creature<'a>> {
        let (who, world) = (self.who, self.who.world);
        let others =
            world.living().filter(|other| other.id != who.id && (other.side() == who.side()) == allied);
        others
            .k_smallest_by_key(LISTED, |other| {
                (world.distance(who.space(), other.space()).map_or(u32::MAX, |feet| feet.0), other.id)
            })
            .collect()
    }

    fn ready(&mut self, ui: &mut Ui) {
        let (who, foes) = (self.who, self.nearest(false));
        let action_only = who.world.rules().ready == ReadyForm::ActionOnly;
        ui.label(strong(format!("{} readies", who.name()), 17.0));
        ui.label(muted(if action_only {
            "When any of these comes within reach"
        } else {
            "When this comes within reach"
        }));
        controls(ui, |ui| {
            foes.iter().for_each(|foe| toggle(ui, foe.name().as_str(), foe.id, &mut self.draft.near))
        });
        let hint = muted("or something else, which the GM will call");
        ui.add(
            egui::TextEdit::singleline(&mut self.draft.told)
                .hint_text(hint)
                .char_limit(80)
                .margin(6)
                .desired_width(f32::INFINITY),
        );
        let told = self.draft.told.parse().ok().map(Trigger::Told);
        if !action_only {
            let room = usize::from(told.is_none());
            self.draft.near.drain(..self.draft.near.len().saturating_sub(room));
        }
        let triggers = self.draft.near.iter().copied().map(Trigger::Near).chain(told).collect_vec();
        ui.add_enabled_ui(!triggers.is_empty(), |ui| self.responses(ui, &foes, triggers, action_only));
    }

    fn responses(&mut self, ui: &mut Ui, foes: &[Creature], triggers: Vec<Trigger>, dash: bool) {
        let readied = |act| Act::Ready { triggers: triggers.clone(), act: Box::new(act) };
        let who = self.who;
        let can_be_held = |known: &Known| {
            known.power.takes() == Takes::Action
                && !known.power.is_weapon()
                && rules::afford(*known, None).is_ok()
        };
        let powers = rules::callable(who).filter(can_be_held).collect_vec();
        ui.label(muted(if powers.is_empty() {
            "Then attack"
        } else {
            "Then attack or cast; a spell's slot is spent now"
        }));
        controls(ui, |ui| {
            for name in rules::weapons(who)
                .map(|weapon| weapon.name())
                .chain(powers.iter().map(|known| known.name))
                .unique_by(|name| name.folded())
            {
                if chip(ui, name.title(), self.draft.weapon.get_or_insert_with(|| name.clone()) == name) {
                    self.draft.weapon = Some(name.clone());
                }
            }
        });
        let power = powers.iter().find(|known| Some(known.name) == self.draft.weapon.as_ref());
        let targets = match power {
            Some(known) if known.power.aimed() == Aimed::Nowhere => vec![who],
            Some(known) if !known.power.is_harmful() => [vec![who], self.nearest(true)].concat(),
            _ => foes.to_vec(),
        };
        controls(ui, |ui| {
            for target in targets {
                let act = match power {
                    Some(known) => {
                        Call { name: known.name.clone(), targets: vec![target.id.into()], slot: None }
                            .into_act(known.power.level.is_some())
                    }
                    None => Act::Attack { target: target.id, weapon: self.draft.weapon.clone() },
                };
                self.offer(ui, &format!("→ {}", target.name()), readied(act));
            }
        });
        ui.label(muted("Or instead"));
        controls(ui, |ui| {
            if ui.button(if dash { "Dash to…" } else { "Move to…" }).clicked() {
                self.aiming = Some(Aiming::Ready { triggers: triggers.clone(), dash });
            }
            for offer in rules::offers(self.who).into_iter().filter(|offer| offer.refusal.is_none()) {
                if let Choice::Act(
                    act @ (Act::Dodge | Act::Activate(_) | Act::Deactivate(_) | Act::Interact(_)),
                ) = offer.choice
                {
                    self.offer(ui, &offer.label, readied(act));
                }
            }
        });
    }

    fn help(&mut self, ui: &mut Ui) {
        let (who, allies) = (self.who, self.nearest(true));
        ui.label(strong(format!("{} helps", who.name()), 17.0));
        let Some(mut ally) = self.draft.ally.or(allies.first().map(|ally| ally.id)) else {
            ui.label(muted("There is nobody on its side to help."));
            return;
        };
        controls(ui, |ui| {
            for other in allies {
                ally = if chip(ui, other.name().as_str(), other.id == ally) { other.id } else { ally };
            }
        });
        self.draft.ally = Some(ally);
        ui.label(muted("To attack a creature within 5 ft of the helper"));
        controls(ui, |ui| {
            for foe in self.nearest(false) {
                self.offer(ui, &format!("→ {}", foe.name()), Act::Help { ally, aid: Aid::Against(foe.id) });
            }
        });
        ui.label(muted("Or with a check"));
        controls(ui, |ui| {
            let aptitude = self.draft.aptitude.get_or_insert(Ability::Str.into());
            aptitude_menu(ui, aptitude);
            let aptitude = *aptitude;
            for (label, half) in [("Advantage", false), ("Half the bonus", true)] {
                self.offer(ui, label, Act::Help { ally, aid: Aid::Check { aptitude, half } });
            }
        });
    }

    fn spells(&mut self, ui: &mut Ui) {
        match spellbook(ui, self.who, &mut self.draft.slot) {
            Some(Choice::Act(act)) => self.command = Some(Command::Act(self.who.id, act)),
            Some(Choice::Aim(aiming)) => self.aiming = Some(aiming),
            Some(Choice::Form(_)) | None => {}
        }
    }

    fn fly(&mut self, ui: &mut Ui) {
        self.who = Planner::mover(self.who);
        let height = self.who.position().height;
        ui.label(strong(format!("{} flies", self.who.name()), 17.0));
        ui.label(muted(format!("It is {height} up. Each foot up or down is a foot of movement.")));
        let near = [Feet(30), Feet(20), Feet(10), Feet(5)]
            .into_iter()
            .flat_map(|step| [height - step, height + step]);
        controls(ui, |ui| {
            for to in near.chain([Feet::ZERO]).filter(|&to| to != height).sorted().dedup() {
                self.offer(ui, &if to == Feet::ZERO { "Land".into() } else { to.to_string() }, Act::Fly(to));
            }
        });
    }

    fn delay(&mut self, ui: &mut Ui) {
        let (who, world) = (self.who, self.who.world);
        let count_of = |who: Creature| who.get::<Initiative>().map_or(0, |count| count.0 as i16);
        ui.label(strong(format!("{} delays", who.name()), 17.0));
        ui.label(muted("The new count lasts for the rest of the fight."));
        controls(ui, |ui| {
            let waiting = world.fight().waiting.iter().map(|&other| world.creature(other));
            let waiting = waiting.filter(|&other| other.is_alive() && rules::leader(other).is_none());
            // It goes after everyone on its new count, so each count is named by the last of them.
            let by_count = waiting.chunk_by(|&other| count_of(other).min(count_of(who) - 1));
            for (count, last) in
                by_count.into_iter().filter_map(|(count, tied)| Some((count, tied.last()?))).take(LISTED)
            {
                self.offer(ui, &format!("After {}", last.name()), Act::Delay(count));
            }
        });
        controls(ui, |ui| {
            let count = self.draft.count.get_or_insert(count_of(who) - 1);
            ui.add(egui::DragValue::new(count).range(i16::MIN..=count_of(who) - 1));
            let count = *count;
            self.offer(ui, "To this count", Act::Delay(count));
        });
    }
}
