//! What a creature could do now, and why not where it cannot. The action bar and the bots read it.

use itertools::Itertools;

use super::{
    Hooks, Refusal,
    base::{attack, budget, hands},
    check, weapons,
};
use crate::{
    battle::Creature,
    command::{Act, Command, Thing},
    content::Condition,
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
    /// An attack with this weapon, which still needs a target.
    Attack(Name),
    Act(Act),
}

impl Offer {
    pub(super) fn act(who: Creature, label: impl Into<String>, act: Act) -> Self {
        let refusal = check(who.world, &Command::Act(who.id, act.clone())).err();
        Self { label: label.into(), choice: Choice::Act(act), refusal }
    }
}

/// Most used first.
pub fn offers(who: Creature) -> Vec<Offer> {
    let mut offers = Vec::new();
    for weapon in weapons(who).unique_by(|weapon| weapon.name().folded()) {
        let refusal = budget::may_act(who).and_then(|()| attack::may_wield(who, weapon)).err();
        offers.push(Offer {
            label: weapon.name().title(),
            choice: Choice::Attack(weapon.name().clone()),
            refusal,
        });
    }
    if who.is(Condition::Prone) {
        offers.insert(0, Offer::act(who, "Stand up", Act::Stand));
    }
    for add in &Hooks::of(who.world).offers {
        add(who, &mut offers);
    }
    for (label, act) in [("Dash", Act::Dash(None)), ("Disengage", Act::Disengage), ("Dodge", Act::Dodge)] {
        offers.push(Offer::act(who, label, act));
    }
    offer_doors(who, &mut offers);
    offer_items(who, &mut offers);
    offers
}

fn offer_doors(who: Creature, offers: &mut Vec<Offer>) {
    let board = who.board();
    for (door, _) in board.doors().filter(|&(door, _)| board.reaches_door(who.space().footprint(), door)) {
        let verb = if board.is_open(door) { "Close" } else { "Open" };
        offers.extend(
            board
                .square_of(door)
                .map(|at| Offer::act(who, format!("{verb} door {at}"), Act::Interact(Thing::Door(at)))),
        );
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
    for held in names(true) {
        for stowed in names(false) {
            let swap = Act::Swap { held: held.clone(), stowed: stowed.clone() };
            offers.push(Offer::act(who, format!("Swap {held} for {stowed}"), swap));
        }
    }
    for name in names(true).chain(names(false)).unique_by(|name| name.folded()) {
        offers.push(Offer::act(who, format!("Drop {name}"), Act::Drop(name.clone())));
    }
}
