//! Creatures that the GM adds to a scene that has begun.

use std::sync::Arc;

use itertools::Itertools;

use super::{routes, turns};
use crate::{
    battle::{
        Battlefield, Creature, CreatureState, Event, Hand, Identity, ItemId, ItemState, Lookup, Make,
        Position, Sides, Snapshot, Space, Stats, Whereabouts,
    },
    command::{Arrival, Cast, Command, CreatureId, Mould, SideId},
    content::{ItemKind, Library, StatBlock},
    grid::Place,
    names::Name,
    rules::{Ctx, Refusal, Verdict, then},
};

pub const MOST_AT_ONCE: u8 = 50;

/// What each newcomer is made from.
struct Pattern {
    name: Name,
    stats: Arc<StatBlock>,
    hero: bool,
    side: Name,
    gear: Vec<(Name, Arc<ItemKind>, Option<Hand>)>,
}

/// Where each would stand.
pub fn posts_for<'w>(field: impl Lookup<'w>, arrival: &Arrival) -> Result<Vec<Space>, Refusal> {
    let field = field.field();
    let side = Pattern::of(field, &arrival.base)?.stats.size.squares();
    posts(field, arrival.at, side, arrival.count.into())
}

pub fn add(field: Battlefield, arrival: &Arrival) -> Verdict {
    let (pattern, count) = (Pattern::of(field, &arrival.base)?, usize::from(arrival.count));
    Refusal::unless((1..=MOST_AT_ONCE).contains(&arrival.count), || Refusal::AddsBetween(MOST_AT_ONCE))?;
    let has_room = field.world.names().count() + count <= Snapshot::MOST_CREATURES
        && field.items().count() + count * pattern.gear.len() <= Snapshot::MOST_ITEMS;
    Refusal::unless(has_room, || Refusal::SceneFull)?;
    let posts = posts(field, arrival.at, pattern.stats.size.squares(), count)?;
    let names = free_names(field, &pattern.name, count);
    let (side, line) = (
        arrival.side.clone().unwrap_or(pattern.side.clone()),
        Command::Add(arrival.clone()).print(field.world),
    );
    then(move |ctx| {
        ctx.emit(Event::Edited { line });
        let side = enlist(ctx, side);
        let newcomers =
            names.into_iter().zip(posts).map(|(name, at)| pattern.bring_in(ctx, name, side, at.position));
        newcomers.collect_vec().into_iter().try_for_each(|who| turns::join(ctx, who))
    })
}

impl Pattern {
    fn of(field: Battlefield, base: &Mould) -> Result<Self, Refusal> {
        match base {
            Mould::Bestiary(name) => Self::named(field, name),
            Mould::Copy(original) => Ok(Self::like(field.creature(*original))),
        }
    }

    fn named(field: Battlefield, base: &Name) -> Result<Self, Refusal> {
        let library = Library::on(field.rules().base);
        let mut stats = Arc::unwrap_or_clone(library.monster(base.as_str()).map_err(Refusal::NoSuch)?);
        const TESTED: &str = "the tests read every built-in asset";
        library.complete(&mut stats).expect(TESTED);
        let hands = Hand::ALL.iter().copied().map(Some);
        let listed =
            stats.holding.drain(..).zip(hands).chain(stats.carrying.drain(..).map(|name| (name, None)));
        let gear = listed.map(|(name, hand)| {
            let (name, kind) = library.item(name.as_str()).expect(TESTED);
            (name, Arc::new(kind), hand)
        });
        let (gear, hero) = (gear.collect(), stats.is_a_hero());
        let is_of_the_party = hero || stats.has_trait(StatBlock::HIRELING);
        let kin = field.creatures().find(|other| {
            (other.identity().hero || other.stats().has_trait(StatBlock::HIRELING)) == is_of_the_party
        });
        let side = kin.map_or(Name::new(if is_of_the_party { "party" } else { "foes" }), |kin| {
            field.side_name(kin.side()).clone()
        });
        Ok(Self { name: Name::new(&base.title()), stats: Arc::new(stats), hero, side, gear })
    }

    /// Unhurt, and with what the original now has, but for artifacts.
    fn like(original: Creature) -> Self {
        let gear = original.items().filter(|item| !item.kind().artifact).map(|item| {
            let hand =
                if let Whereabouts::Held { hand, .. } = item.whereabouts() { Some(hand) } else { None };
            (item.true_name().clone(), Arc::new(item.kind().clone()), hand)
        });
        let name = original.name().as_str();
        let stem = name
            .rsplit_once(' ')
            .filter(|(_, last)| last.parse::<u32>().is_ok())
            .map_or(name, |(stem, _)| stem);
        Self {
            name: Name::new(stem),
            stats: original.get::<Stats>().map(|stats| stats.0.clone()).unwrap_or_default(),
            hero: original.identity().hero,
            side: original.field().side_name(original.side()).clone(),
            gear: gear.collect(),
        }
    }

    fn bring_in(&self, ctx: &mut Ctx, name: Name, side: SideId, at: Position) -> CreatureId {
        let by = CreatureId::new(ctx.field().world.names().count());
        let items =
            (ctx.field().items().count()..).zip(self.gear.clone()).map(|(index, (name, kind, hand))| {
                let whereabouts =
                    hand.map_or(Whereabouts::Stowed { by }, |hand| Whereabouts::Held { by, hand });
                ItemState::fresh(Make { id: ItemId::new(index), name, kind }, whereabouts)
            });
        let state =
            CreatureState::fresh(Identity { id: by, name, side, hero: self.hero }, self.stats.clone(), at);
        ctx.emit(Event::Arrived { state: Box::new(state), items: items.collect() });
        by
    }
}

fn enlist(ctx: &mut Ctx, name: Name) -> SideId {
    let sides = ctx.field().world.resource::<Sides>();
    let (place, count) = (sides.iter().position(|side| *side == name), sides.len());
    if place.is_none() {
        ctx.emit(Event::SideJoined { name });
    }
    SideId::new(place.unwrap_or(count))
}

/// Numbered, unless it is the first and only one.
fn free_names(field: Battlefield, stem: &Name, count: usize) -> Vec<Name> {
    let is_free = |name: &Name| field.world.names().all(|(taken, _)| taken != name);
    let numbered = |number: u32| Name::new(&format!("{stem} {number}"));
    match (is_free(stem), is_free(&numbered(1))) {
        (true, true) if count == 1 => vec![stem.clone()],
        (has_no_first, _) => {
            (if has_no_first { 1 } else { 2 }..).map(numbered).filter(is_free).take(count).collect()
        }
    }
}

fn posts(field: Battlefield, at: Place, side: i32, count: usize) -> Result<Vec<Space>, Refusal> {
    free_posts(field, &field.living().map(Creature::space).collect_vec(), at, side, count)
}

/// The places nearest to `at` that can be walked to from it, and are not taken.
pub fn free_posts<'w>(
    field: impl Lookup<'w>,
    taken: &[Space],
    at: Place,
    side: i32,
    count: usize,
) -> Result<Vec<Space>, Refusal> {
    let (field, board) = (field.field(), field.board(at.map));
    Refusal::unless(board.map().contains(at.square), || Refusal::OffTheMap(at.square))?;
    let mut posts = Vec::<Space>::new();
    let walker = routes::through_anyone(field, at.into());
    for (square, _) in walker.reachable().take_while(|_| board.fits(at.square.into())) {
        let space = Space { side, ..at.at(square).into() };
        if board.fits(space.footprint()) && !taken.iter().chain(&posts).any(|other| other.overlaps(space)) {
            posts.push(space);
        }
        if posts.len() == count {
            return Ok(posts);
        }
    }
    Err(Refusal::NoRoomNear(at.square))
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn six_goblins_are_numbered_spread_out_and_given_turns() {
        let trial = Trial::new("").hero("Ana A1", "").foe("Orc T20", "");
        let log = trial.run(
            "start; dice foes initiative 1 2 3 4 5 6; add goblin K10 --count 6; expect turn Ana; expect 'Goblin 1' at K10
             expect 'Goblin 6' initiative 8; end; end; expect turn 'Goblin 6'; attack 'Goblin 6' Ana; expect round 1",
        );
        assert_eq!(log.matches(" arrives ").count(), 6);
    }

    #[test]
    fn a_newcomer_goes_after_its_ties_and_begins_no_turn() {
        let tied = "initiative = 12 # rolls";
        let log = Trial::new("").hero("Ana A1", tied).foe("Orc T20", tied).run(
            "start; copy Orc K10; expect turn Ana; end; expect turn Orc; end; expect turn 'Orc 2'; expect round 1",
        );
        assert_eq!(log.matches("Ana's turn").count(), 1);
    }

    #[test]
    fn a_copy_is_unhurt_and_has_its_own_gear() {
        Trial::new("").hero("Ana A1", "").foe("Orc B1", "hp = 20; holding = ['mace']").run(
            "damage Orc 5; copy Orc B1; drop Orc mace; expect 'Orc 2' hp 20; expect 'Orc 2' holding mace
             copy 'Orc 2' F6; expect 'Orc 3' at F6; add orc F9; expect 'Orc 4' hp 15",
        );
    }

    #[test]
    fn monsters_make_a_side_of_their_own_and_heroes_join_the_party() {
        Trial::new("").hero("Ana A1", "").run(
            "add wolf B1; add 'cleric 1' A2; expect 'Cleric 1' holding mace; start; damage Wolf 99; stop; expect winner party",
        );
    }

    #[test]
    fn they_need_room_on_their_own_side_of_the_walls() {
        Trial::new("").rows("...#....").hero("Ana A1", "").run(
            "refuse add rat B1 --count 3; refuse add ogre F1; refuse add rat D1; refuse add rat Z9; refuse add rta B1
             refuse add rat B1 --count 0; add rat A1 --count 2; expect 'Rat 2' at C1",
        );
    }
}
