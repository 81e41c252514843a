//! The card for all that takes longer than a fight. The log shows the arithmetic of each.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Ui},
};
use itertools::Itertools;

use crate::{
    app::{
        Layer, Screen,
        campaigns::KeepParty,
        entries::*,
        layout::{Layout, Surface},
        session::{Intent, Session, in_play},
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::{Creature, Item, Lookup, Purse, Unidentified, Wares},
    command::{Act, Activity, Angling, Attitude, Command, CreatureId, Edit, Gait, Journey, Rest, Study},
    content::{Ability, Aptitude, Healing, Seconds, equipment, fish},
    names::{Name, capitalize},
    rules,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BetweenFights>();
    app.add_systems(OnEnter(Screen::Play), |mut card: ResMut<BetweenFights>| card.is_open = false);
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_play));
}

/// What has been filled in, kept from one use to the next.
#[derive(Resource)]
pub(super) struct BetweenFights {
    pub is_open: bool,
    tab: Tab,
    who: Option<CreatureId>,
    other: Option<CreatureId>,
    helper: Option<CreatureId>,
    crew: Vec<CreatureId>,
    hours: u64,
    pace: Gait,
    percent: u8,
    attitude: Attitude,
    befriended: bool,
    fish: Option<Name>,
    dc: i16,
    pounds: u16,
    ware: Option<Name>,
    part: u32,
    aptitudes: [Aptitude; 2],
    gold: u32,
}

impl Default for BetweenFights {
    fn default() -> Self {
        Self {
            is_open: false,
            tab: Tab::Rest,
            who: None,
            other: None,
            helper: None, crew: Vec::new(),
            hours: 8,
            pace: Gait::Normal,
            percent: 100,
            attitude: Attitude::Neutral,
            befriended: false,
            fish: None,
            dc: 12,
            pounds: 20,
            ware: None,
            part: 0,
            aptitudes: [Ability::Str.into(); 2],
            gold: 50,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
enum Tab {
    Rest,
    Travel,
    Train,
    Fish,
    Items,
    Craft,
    Contest,
    Gold,
}

/// The card as it is being shown, and what comes of it.
struct Page<'a> {
    world: &'a World,
    card: &'a mut BetweenFights,
    party: Vec<Creature<'a>>,
    command: Option<Command>,
}

fn show(
    (surface, layout): (Res<Surface>, Res<Layout>),
    (stage, session): (Res<Stage>, Res<Session>),
    mut card: ResMut<BetweenFights>,
    mut intents: MessageWriter<Intent>,
    mut keep: MessageWriter<KeepParty>,
) {
    let world = stage.world();
    card.is_open &= !world.fight().is_on();
    if !card.is_open || session.table.is_waiting() {
        return;
    }
    let (rules, mut page) =
        (world.rules(), Page { world, card: &mut card, party: rules::party(world).collect(), command: None });
    let offered = [
        (Tab::Rest, true),
        (Tab::Travel, rules.travel),
        (Tab::Train, rules.animal_training),
        (Tab::Fish, rules.fishing),
        (Tab::Items, true),
        (Tab::Craft, rules.crafting),
        (Tab::Contest, rules.player_contests),
        (Tab::Gold, true),
    ];
    let tabs = offered.into_iter().filter_map(|(tab, is_on)| is_on.then_some(tab)).collect_vec();
    dialog(
        surface.ctx(),
        "between fights",
        Align2::RIGHT_BOTTOM,
        layout.map.right_bottom() - egui::vec2(8.0, 8.0),
        GOLD,
        |ui| {
            ui.set_width(470.0);
            let gold = world.resource::<Purse>().0.map(|gold| format!(" · {gold} gp")).unwrap_or_default();
            row(ui, strong("Between fights", 17.0), muted(format!("{} so far{gold}", world.now().roughly())));
            some_tabs(ui, &tabs, &mut page.card.tab, 13.0);
            let scrolling =
                egui::ScrollArea::vertical().max_height(230.0).min_scrolled_height(230.0).auto_shrink(false);
            scrolling.show(ui, |ui| page.show(ui));
            controls(ui, |ui| {
                page.card.is_open = !chip(ui, "Close", false);
                match &session.campaign {
                    Some(link) => {
                        drop(ui.label(muted(format!("Saved to {} as you play", link.entered.name))))
                    }
                    None if page.party.is_empty() => {}
                    None => drop(keep.write_batch(
                        chip(ui, "Keep this party for other scenes", false).then_some(KeepParty),
                    )),
                }
            });
        },
    );
    intents.write_batch(page.command.map(Intent::from));
}

impl<'a> Page<'a> {
    fn show(&mut self, ui: &mut Ui) {
        match self.card.tab {
            Tab::Rest => self.rest(ui),
            Tab::Travel => self.travel(ui),
            Tab::Train => _ = self.train(ui),
            Tab::Fish => _ = self.fish(ui),
            Tab::Items => _ = self.items(ui),
            Tab::Craft => _ = self.craft(ui),
            Tab::Contest => _ = self.contest(ui),
            Tab::Gold => self.gold(ui),
        }
    }

    fn offer(&mut self, ui: &mut Ui, label: &str, command: Command) {
        self.command = command_button(ui, self.world, label, command, false).or(self.command.take());
    }

    /// The tab's main button, or why there is none.
    fn go(&mut self, ui: &mut Ui, label: &str, activity: Activity) {
        let command = Command::Activity(activity);
        match rules::check(self.world, &command) {
            Ok(_) => self.command = main_button(ui, label, 34.0).clicked().then_some(command),
            Err(refusal) => drop(ui.label(muted(capitalize(&refusal.to_string())).color(GOLD))),
        }
    }

    fn heroes(&self) -> Vec<Creature<'a>> {
        self.party.iter().copied().filter(|who| who.stats().kind.folded() != "beast").collect()
    }

    fn rest(&mut self, ui: &mut Ui) {
        controls(ui, |ui| {
            Rest::ALL.iter().for_each(|&rest| {
                self.offer(ui, &format!("A {rest} rest ({})", rest.length().roughly()), Command::Rest(rest))
            })
        });
        controls(ui, |ui| {
            ui.label(muted("Wait"));
            for time in [Seconds(6), Seconds(60), Seconds(600), Seconds::HOUR, Seconds::DAY, Seconds::DAY * 7]
            {
                self.offer(ui, &time.roughly(), Command::Wait(time));
            }
        });
        for who in self.party.clone() {
            controls(ui, |ui| {
                ui.label(strong(who.name().as_str(), 13.0));
                ui.label(muted(format!("{} HP", hit_points(who))));
                if self.world.rules().healing == Healing::Rests {
                    self.offer(
                        ui,
                        &format!("Spend a hit die ({} left)", rules::hit_dice_left(who)),
                        Command::Act(who.id, Act::HitDie),
                    );
                }
            });
        }
    }

    fn travel(&mut self, ui: &mut Ui) {
        let BetweenFights { hours, pace, percent, .. } = self.card;
        controls(ui, |ui| stepper(ui, hours, 1..=240, " hours"));
        choice(ui, "Pace", pace, Gait::ALL.iter().map(|&pace| (pace, capitalize(pace.into()))));
        controls(ui, |ui| {
            ui.label(muted("The ground allows"));
            stepper_by(ui, percent, 5..=100, 5, "% of that");
            *percent = if chip(ui, "Difficult", *percent == Journey::DIFFICULT) {
                Journey::DIFFICULT
            } else {
                *percent
            };
        });
        let journey = Journey { time: Seconds::HOUR * *hours, pace: *pace, percent: *percent };
        self.go(ui, "Set out", Activity::Travel(journey));
    }

    fn train(&mut self, ui: &mut Ui) -> Option<()> {
        let who = one_of(ui, "Trainer", &self.heroes(), &mut self.card.who)?;
        let beasts = self.world.living().filter(|who| who.stats().kind.folded() == "beast").collect_vec();
        let animal = one_of(ui, "Animal", &beasts, &mut self.card.other)?;
        choice(
            ui,
            "It is",
            &mut self.card.attitude,
            Attitude::ALL.iter().map(|&attitude| (attitude, capitalize(attitude.into()))),
        );
        switch(ui, "Under Animal Friendship", &mut self.card.befriended);
        let BetweenFights { attitude, befriended, .. } = *self.card;
        self.go(ui, "Train it", Activity::Train { who, animal, attitude, befriended });
        None
    }

    fn fish(&mut self, ui: &mut Ui) -> Option<()> {
        let who = one_of(ui, "Angler", &self.heroes(), &mut self.card.who)?;
        let others = self
            .heroes()
            .into_iter()
            .filter(|other| other.id != who)
            .map(|other| (Some(other.id), other.name().to_string()));
        let mut helper = self.card.helper.filter(|&helper| self.heroes().iter().any(|hero| hero.id == helper && helper != who));
choice(ui, "Helper", &mut helper, [(None, "Nobody".into())].into_iter().chain(others));
self.card.helper = helper;
controls(ui, |ui| {
            option_menu(
                ui,
                "Which fish?",
                &mut self.card.fish,
                fish().keys().map(|name| Name::new(name)),
                Name::title,
            );
            stepper_by(ui, &mut self.card.pounds, 1..=2000, 5, " lb");
            stepper(ui, &mut self.card.dc, 1..=30, " to hook");
        });
        let angling = Angling {
            who,
            kind: self.card.fish.clone()?,
            dc: self.card.dc,
            pounds: self.card.pounds,
            helper,
        };
        self.go(ui, "Fish for an hour", Activity::Fish(angling));
        None
    }

    fn items(&mut self, ui: &mut Ui) -> Option<()> {
        let who = self.world.creature(one_of(ui, "Whose", &self.party, &mut self.card.who)?);
        ui.label(muted(format!(
            "Attuned to {} of {}",
            rules::attuned(who).count(),
            rules::attunement_limit(who)
        )));
        let is_listed = |item: &Item| item.kind().attunement || item.get::<Unidentified>().is_some();
        let items =
            who.items().filter(is_listed).chain(rules::attuned(who)).unique_by(|item| item.id).collect_vec();
        if items.is_empty() {
            ui.label(muted("It has nothing to attune to or identify."));
        }
        for item in items {
            let (name, act) = (item.name().clone(), |act| Command::Act(who.id, act));
            ui.label(strong(name.title(), 13.0));
            controls(ui, |ui| {
                if item.is_attuned_to(who.id) {
                    self.offer(ui, "End attunement", act(Act::Unattune(name.clone())));
                    if !item.kind().levels.is_empty() {
                        self.offer(ui, "It gains a level", Command::Edit(who.id, Edit::Level(name.clone())));
                    }
                } else if item.kind().attunement {
                    self.offer(ui, "Attune", act(Act::Attune(name.clone())));
                }
                let labels = ["Study it", "Pay 50 gp", "Taste it", "Cast Identify", "Arcana"];
                for (&study, label) in
                    Study::ALL.iter().zip(labels).filter(|_| item.get::<Unidentified>().is_some())
                {
                    self.offer(ui, label, act(Act::Identify(name.clone(), study)));
                }
            });
        }
        None
    }

    fn craft(&mut self, ui: &mut Ui) -> Option<()> {
        let (heroes, BetweenFights { crew, ware, part, .. }) = (self.heroes(), &mut *self.card);
        crew.retain(|&worker| heroes.iter().any(|who| who.id == worker));
        controls(ui, |ui| {
            ui.label(muted("At work"));
            heroes.iter().for_each(|who| toggle(ui, who.name().as_str(), who.id, crew));
        });
        let own = self
            .world
            .resource::<Wares>()
            .iter()
            .filter(|(_, kind)| kind.rarity.is_some())
            .map(|(name, _)| name.clone());
        let built_in =
            equipment().iter().filter(|(_, kind)| kind.rarity.is_some()).map(|(name, _)| Name::new(name));
        controls(ui, |ui| option_menu(ui, "Which item?", ware, own.chain(built_in), Name::title));
        controls(ui, |ui| stepper_by(ui, part, 0..=1_000_000, 50, " gp for a creature's part"));
        let craft = Activity::Craft { item: ware.clone()?, crew: crew.clone(), part: *part };
        self.go(ui, "Craft it", craft);
        None
    }

    fn contest(&mut self, ui: &mut Ui) -> Option<()> {
        let first = one_of(ui, "Between", &self.heroes(), &mut self.card.who)?;
        ui.push_id("first", |ui| aptitude_menu(ui, &mut self.card.aptitudes[0]));
        let others = self.heroes().into_iter().filter(|other| other.id != first).collect_vec();
        let second = one_of(ui, "And", &others, &mut self.card.other)?;
        ui.push_id("second", |ui| aptitude_menu(ui, &mut self.card.aptitudes[1]));
        let [own, other] = self.card.aptitudes;
        self.go(ui, "Ask them both", Activity::Contest([(first, own), (second, other)]));
        None
    }

    fn gold(&mut self, ui: &mut Ui) {
        let (purse, set) = (self.world.resource::<Purse>().0, |gold| Command::Activity(Activity::Gold(gold)));
        ui.label(muted(
            purse.map_or("The party keeps no count of its money, and can afford anything.".into(), |gold| {
                format!("The party has {gold} gp.")
            }),
        ));
        controls(ui, |ui| stepper_by(ui, &mut self.card.gold, 0..=100_000_000, 10, " gp"));
        let (amount, has) = (self.card.gold, purse.unwrap_or_default());
        controls(ui, |ui| {
            self.offer(ui, "Gain", set(Some(has.saturating_add(amount))));
            ui.add_enabled_ui(has >= amount, |ui| {
                self.offer(ui, "Spend", set(Some(has.saturating_sub(amount))))
            });
            self.offer(ui, "Set to", set(Some(amount)));
            self.offer(ui, "Keep no count", set(None));
        });
    }
}

/// The first, until another is chosen.
fn one_of(
    ui: &mut Ui,
    label: &str,
    creatures: &[Creature],
    chosen: &mut Option<CreatureId>,
) -> Option<CreatureId> {
    let Some(mut who) = creatures.iter().map(|who| who.id).find_or_first(|&who| Some(who) == *chosen) else {
        ui.label(muted("There is nobody else here for that."));
        return None;
    };
    choice(ui, label, &mut who, creatures.iter().map(|who| (who.id, who.name().to_string())));
    Some(*chosen.insert(who))
}

fn choice<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut T,
    options: impl Iterator<Item = (T, String)>,
) {
    controls(ui, |ui| {
        ui.label(muted(label));
        for (option, label) in options {
            if chip(ui, label, option == *chosen) {
                *chosen = option;
            }
        }
    });
}
