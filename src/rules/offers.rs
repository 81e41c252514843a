//! What a creature could do now, and why not where it cannot. The action bar and the bots read it.

use std::sync::Arc;

use itertools::Itertools;

use super::{
    Hooks, Refusal, Weapon,
    base::{attack, budget, flying, hands, turns},
    check,
    powers::{
        influence,
        known::{self, Known},
        legendary, perform, recovery, upkeep,
    },
    weapons,
};
use crate::{
    battle::{Cost, Creature, Item, Life, Lookup},
    command::{Act, Call, Command, CreatureId, Shove, Target, Thing, Topic, Trigger},
    content::{Aimed, Base, Condition, Knack, Property, Takes, TurnOrder},
    grid::{Feet, Place},
    names::Name,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub label: String,
    pub choice: Choice,
    pub refusal: Option<Refusal>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    Act(Act),
    Aim(Aiming),
    Form(Form),
}

/// An act that still needs a creature or a square.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Aiming {
    Attack(Name),
    Offhand,
    Charge,
    Grapple,
    Shove(Shove),
    /// A spell or action, with those picked for it so far.
    Power {
        call: Call,
        is_spell: bool,
    },
    Mount,
    Warg,
    Dismount,
    Portal,
    /// A move, or with `dash` a Dash, to be made on a trigger.
    Ready {
        triggers: Vec<Trigger>,
        dash: bool,
    },
}

/// An act that needs several things filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Ready,
    Help,
    Delay,
    Spells,
    Fly,
}

impl Aiming {
    pub fn at_creature(&self, target: CreatureId) -> Option<Act> {
        match self {
            Self::Attack(weapon) => Some(Act::Attack { target, weapon: Some(weapon.clone()) }),
            Self::Charge => Some(Act::Charge(target)),
            Self::Offhand => Some(Act::Offhand(target)),
            Self::Grapple => Some(Act::Grapple(target)),
            Self::Shove(how) => Some(Act::Shove(target, *how)),
            Self::Power { .. } => self.with(target.into()),
            Self::Mount => Some(Act::Mount(target)),
            Self::Warg => Some(Act::Warg(target)),
            Self::Dismount | Self::Portal | Self::Ready { .. } => None,
        }
    }

    pub fn at_place(&self, place: Place) -> Option<Act> {
        match self {
            Self::Dismount => Some(Act::Dismount(place)),
            Self::Portal => Some(Act::Portal(place)),
            Self::Ready { triggers, dash } => {
                let act = if *dash { Act::Dash(Some(place)) } else { Act::Move(vec![place]) };
                Some(Act::Ready { triggers: triggers.clone(), act: Box::new(act) })
            }
            Self::Power { .. } => self.with(place.into()),
            Self::Attack(_)
            | Self::Charge
            | Self::Offhand
            | Self::Grapple
            | Self::Shove(_)
            | Self::Mount
            | Self::Warg => None,
        }
    }

    fn with(&self, target: Target) -> Option<Act> {
        let Self::Power { call, is_spell } = self else { return None };
        Some(
            Call { targets: call.targets.iter().copied().chain([target]).collect(), ..call.clone() }
                .into_act(*is_spell),
        )
    }
}

impl Offer {
    pub(super) fn act(who: Creature, label: impl Into<String>, act: Act) -> Self {
        let refusal = check(who.field(), &Command::Act(who.id, act.clone())).err();
        Self { label: label.into(), choice: Choice::Act(act), refusal }
    }

    /// A form for something that takes the action.
    pub(super) fn form(who: Creature, label: &str, form: Form) -> Self {
        Self::open(who, label, Choice::Form(form), budget::afford(who, Cost::Action).map(drop))
    }

    /// `possible` is whatever can be said before the rest is known.
    pub(super) fn open(
        who: Creature,
        label: impl Into<String>,
        choice: Choice,
        possible: Result<(), Refusal>,
    ) -> Self {
        let refusal =
            budget::must_have_the_turn(who).err().or_else(|| budget::bar(who, None)).or(possible.err());
        Self { label: label.into(), choice, refusal }
    }
}

pub fn offers(who: Creature) -> Vec<Offer> {
    let mut offers = Vec::new();
    for weapon in weapons(who).unique_by(|weapon| weapon.name().folded()) {
        let choice = Choice::Aim(Aiming::Attack(weapon.name().clone()));
        offers.push(Offer::open(who, weapon.name().title(), choice, attack::may_wield(who, weapon)));
    }
    if who.is(Condition::Prone) {
        offers.insert(0, Offer::act(who, "Stand up", Act::Stand));
    }
    for add in &Hooks::of(who.field()).offers {
        add(who, &mut offers);
    }
    for fallen in who
        .field()
        .living()
        .filter(|other| other.is(Condition::Unconscious) && other.space().adjoins(who.space()))
    {
        match fallen.health().life {
            Life::Up => offers.push(Offer::act(who, format!("Wake {}", fallen.name()), Act::Wake(fallen.id))),
            Life::Dying => {
                offers.push(Offer::act(who, format!("Bind {}", fallen.name()), Act::Bind(fallen.id)))
            }
            Life::Stable | Life::Dead => {}
        }
    }
    let (rules, has_phases) = (who.field().rules(), who.field().rules().initiative == TurnOrder::Phased);
    offers.extend((!has_phases).then(|| Offer::act(who, "Dash", Act::Dash(None))));
    offers.push(Offer::act(
        who,
        if rules.base == Base::OldSchool { "Withdraw" } else { "Disengage" },
        Act::Disengage,
    ));
    offers.extend(rules.has_action(rules.dodge).then(|| Offer::act(who, "Dodge", Act::Dodge)));
    offer_powers(who, &mut offers);
    offers.push(Offer::act(who, "Hide", Act::Hide));
    offers.push(Offer::act(who, "Search", Act::Search));
    for (label, how) in [("Shove prone", Shove::Prone), ("Shove away", Shove::Away)] {
        offers.push(Offer::open(
            who,
            label,
            Choice::Aim(Aiming::Shove(how)),
            attack::may_wield(who, Weapon::Unarmed),
        ));
    }
    if flying::can_fly(who) {
        let refusal =
            check(who.field(), &Command::Act(who.id, Act::Fly(who.position().height + Feet::SQUARE))).err();
        offers.push(Offer { label: "Fly".into(), choice: Choice::Form(Form::Fly), refusal });
    }
    if who.stats().size.squares() > 1 {
        offers.push(Offer::act(
            who,
            if who.is_squeezed() { "Stop squeezing" } else { "Squeeze" },
            Act::Squeeze,
        ));
    }
    for victim in who.field().living().filter(|&other| {
        recovery::snare(other).is_some()
            && !other.is(Condition::Unconscious)
            && other.space().adjoins(who.space())
    }) {
        offers.push(Offer::act(who, format!("Free {}", victim.name()), Act::Free(victim.id)));
    }
    offer_doors(who, &mut offers);
    offer_items(who, &mut offers);
    offers.push(Offer::act(who, "Handle an object", Act::Interact(Thing::Other(Name::new("an object")))));
    offers
}

/// With `slot`, as it would be cast at that level.
pub fn offer_power(known: Known, slot: Option<u8>) -> Offer {
    let (who, is_spell) = (known.owner, known.power.level.is_some());
    let name = known.item_name().filter(|_| known.is_scroll()).unwrap_or(known.name);
    let call = Call { name: name.clone(), targets: Vec::new(), slot };
    // An area round its user needs no aim, but is worth seeing first.
    if known.power.aimed() == Aimed::Nowhere && known.power.area.is_none() {
        return Offer::act(who, name.title(), call.into_act(is_spell));
    }
    let act = call.clone().into_act(is_spell);
    let turn = budget::must_have_the_turn(who).err().filter(|_| !perform::is_out_of_turn(who, &act));
    let refusal = turn
        .or_else(|| budget::bar(who, Some(&act)))
        .or_else(|| perform::prepare(who, &call, is_spell).err());
    Offer { label: name.title(), choice: Choice::Aim(Aiming::Power { call, is_spell }), refusal }
}

/// What it may be asked whether to do, in the middle of something else.
pub fn topics(who: Creature<'_>) -> impl Iterator<Item = Topic> {
    let asked = known::known(who).filter(|known| !known.power.on.is_empty() && !known.power.is_automatic());
    let others = [
        Some(Topic::OpportunityAttack),
        influence::has(who, Knack::UncannyDodge).then_some(Topic::UncannyDodge),
        legendary::actions_left(who).map(|_| Topic::Legendary),
    ];
    others
        .into_iter()
        .flatten()
        .chain(Hooks::of(who.field()).topics.iter().filter_map(move |topic| topic(who)))
        .chain(asked.unique_by(|known| known.name.folded()).map(|known| Topic::Use(known.name.clone())))
}

fn offer_powers(who: Creature, offers: &mut Vec<Offer>) {
    let (spells, others): (Vec<_>, Vec<_>) =
        known::callable(who).partition(|known| known.power.level.is_some());
    let is_for_now = |known: &Known| {
        matches!(known.power.takes(), Takes::Legendary(_))
            != (turns::has_the_turn(who) || !who.field().fight().is_on())
    };
    let others = others.into_iter().filter(|known| {
        is_for_now(known)
            && !weapons(who)
                .any(|weapon| matches!(weapon, Weapon::Action(action) if Arc::ptr_eq(action, known.power)))
    });
    offers.extend(others.unique_by(|known| known.name.folded()).map(|known| offer_power(known, None)));
    if !spells.is_empty() {
        offers.push(Offer {
            label: "Spells".into(),
            choice: Choice::Form(Form::Spells),
            refusal: budget::bar(who, None),
        });
    }
    for origin in upkeep::made_by(who)
        .filter(|origin| origin.slot.is_some() || origin.concentration)
        .unique_by(|origin| origin.name.folded())
    {
        offers.push(Offer::act(
            who,
            format!("End {}", origin.name),
            Act::Dismiss((!origin.concentration).then(|| origin.name.clone())),
        ));
    }
}

fn offer_doors(who: Creature, offers: &mut Vec<Offer>) {
    let board = who.board();
    for (door, _) in board.doors().filter(|&(door, _)| board.reaches_door(who.space().footprint(), door)) {
        let verb = if board.is_open(door) { "Close" } else { "Open" };
        offers.extend(board.square_of(door).map(|at| {
            Offer::act(
                who,
                format!("{verb} door {at}"),
                Act::Interact(Thing::Door(who.position().place().at(at))),
            )
        }));
    }
}

fn offer_items(who: Creature, offers: &mut Vec<Offer>) {
    let names = |held| {
        let items = who.items().filter(move |item| item.whereabouts().is_held() == held);
        items.map(|item| item.name()).unique_by(|name| name.folded())
    };
    for name in hands::within_reach(who).map(|item| item.name()).unique_by(|name| name.folded()) {
        offers.push(Offer::act(who, format!("Take {name}"), Act::Take(name.clone())));
    }
    let is_wielded = |item: &Item| {
        item.kind().damage.is_some()
            || item.kind().has(Property::Strapped)
            || item.kind().has(Property::HandHeld)
    };
    let to_draw = who
        .items()
        .filter(|item| !item.whereabouts().is_held() && is_wielded(item) && hands::free_hand(who).is_ok());
    for name in to_draw.map(Item::name).unique_by(|name| name.folded()) {
        offers.push(Offer::act(who, format!("Draw {name}"), Act::Take(name.clone())));
    }
    for held in names(true) {
        offers.push(Offer::act(who, format!("Stow {held}"), Act::Stow(held.clone())));
        let spares = who
            .items()
            .filter(|item| !item.whereabouts().is_held() && item.name() != held && is_wielded(item));
        for stowed in spares.map(Item::name).unique_by(|name| name.folded()) {
            let swap = Act::Swap { held: held.clone(), stowed: stowed.clone() };
            offers.push(Offer::act(who, format!("Swap {held} for {stowed}"), swap));
        }
    }
    for name in names(true).chain(names(false)).unique_by(|name| name.folded()) {
        offers.push(Offer::act(who, format!("Drop {name}"), Act::Drop(name.clone())));
    }
}
