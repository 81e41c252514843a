//! What is known of a roll or a blow, and judging provisos against it.

use enumset::EnumSet;
use smallvec::SmallVec;

use super::influence;
use crate::{
    battle::{Creature, Grappled, Life, Lookup, Origin, Until},
    command::CreatureId,
    content::{
        Ability, Aptitude, Claim, Condition, DamageType, Fact, Knack, Mark, Measure, Peril, Proviso, State,
        Written,
    },
    grid::{Feet, Light, Terrain},
    names::Name,
    rules::base::{conditions, damage::Dealt, light, sight, turns},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    /// Whose doing it is.
    pub by: Option<CreatureId>,
    /// The weapon, action or spell.
    pub with: Option<Name>,
    pub marks: EnumSet<Mark>,
    pub aptitude: Option<Aptitude>,
    /// What a failed save would bring.
    pub against: EnumSet<Condition>,
    pub kinds: EnumSet<DamageType>,
    pub taken: SmallVec<Dealt, 2>,
    /// What a roll came to, and what it needed.
    pub roll: Option<(i32, i32)>,
    /// The level of a spell.
    pub slot: Option<u8>,
    /// The old-school save, if the GM has named it.
    pub peril: Option<Peril>,
}

impl Facts {
    pub fn of(origin: &Origin) -> Self {
        let mut facts = Self {
            by: Some(origin.by),
            with: Some(origin.name.clone()),
            slot: origin.slot,
            ..Self::default()
        };
        facts.mark(Mark::Magic, origin.magic);
        facts.mark(Mark::Spell, origin.slot.is_some());
        facts
    }

    pub fn mark(&mut self, mark: Mark, applies: bool) {
        self.marks.extend(applies.then_some(mark));
    }

    /// Of one type, or of all.
    pub fn damage(&self, only: Option<DamageType>) -> u32 {
        let counted = self.taken.iter().filter(|(kind, _)| only.is_none() || *kind == only);
        counted.fold(0, |sum, &(_, taken)| sum.saturating_add(taken))
    }
}

/// Everything that a proviso can ask about.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub me: Creature<'a>,
    pub other: Option<Creature<'a>>,
    pub facts: &'a Facts,
    /// Of the lasting effect that asks.
    pub origin: Option<&'a Origin>,
}

impl Situation<'_> {
    pub fn meets(self, proviso: &Proviso) -> bool {
        proviso.0.iter().all(|clause| clause.iter().any(|claim| self.bears_out(claim) != claim.negated))
    }

    pub fn allows(self, proviso: &Option<Written<Proviso>>) -> bool {
        proviso.as_deref().is_none_or(|proviso| self.meets(proviso))
    }

    /// Unlike [`Self::allows`], false when there is none.
    pub fn calls_for(self, proviso: &Option<Written<Proviso>>) -> bool {
        proviso.as_deref().is_some_and(|proviso| self.meets(proviso))
    }

    fn bears_out(self, claim: &Claim) -> bool {
        let facts = self.facts;
        let (subject, viewer) = if claim.about_self {
            (Some(self.me), self.other.unwrap_or(self.me))
        } else {
            (self.other, self.me)
        };
        match claim.fact {
            Fact::Mark(mark) => facts.marks.contains(mark),
            Fact::Aptitude(asked) => {
                facts.aptitude.is_some_and(|used| used == asked || Aptitude::from(used.ability()) == asked)
            }
            Fact::Damage(kind) => facts.kinds.contains(kind),
            Fact::Against(condition) => facts.against.contains(condition),
            Fact::With(ref name) => facts.with.as_ref().is_some_and(|with| {
                with.family().trim_end_matches('s') == name.folded().trim_end_matches('s')
            }),
            Fact::Count(measure, count) => self.measures(measure, count, subject),
            Fact::State(state) => subject.is_some_and(|subject| self.is_in(state, subject, viewer)),
            Fact::Condition(Condition::Incapacitated) => subject.is_some_and(conditions::is_incapacitated),
            Fact::Condition(condition) => subject.is_some_and(|subject| subject.is(condition)),
            Fact::Is(ref kind) => subject
                .is_some_and(|subject| subject.stats().kind == *kind || subject.stats().tags.contains(kind)),
            Fact::Has(ref name) => {
                subject.is_some_and(|subject| influence::influences(subject).any(|each| each.name == name))
            }
            Fact::UpTo(size) => subject.is_some_and(|subject| subject.stats().size <= size),
        }
    }

    fn measures(self, measure: Measure, count: u32, subject: Option<Creature>) -> bool {
        let (me, field, roll) = (
            self.me,
            self.me.field(),
            self.facts.roll.map(|(total, needed)| (i64::from(total), i64::from(needed))),
        );
        match measure {
            Measure::HpUpTo => subject.is_some_and(|subject| subject.health().hp <= count),
            Measure::IntUpTo => {
                subject.is_some_and(|subject| u32::from(subject.score(Ability::Int)) <= count)
            }
            Measure::DamageUpTo => self.facts.damage(None) <= count,
            Measure::HitByUnder => roll.is_some_and(|(total, needed)| total - needed < count.into()),
            Measure::FailedBy => roll.is_some_and(|(total, needed)| needed - total >= count.into()),
            Measure::SaveUpTo => roll.is_some_and(|(total, _)| total <= count.into()),
            Measure::Within => {
                self.other.is_some_and(|other| field.within(Feet(count), me.space(), other.space()))
            }
            Measure::Charged => self.other.is_some_and(|other| ground_gained(me, other) >= Feet(count)),
            Measure::Holds => me.captives().count() >= count as usize,
            Measure::Swallowed => {
                field.living().filter(|other| other.position().inside == Some(me.id)).count()
                    >= count as usize
            }
            Measure::DeadForUpTo => subject
                .and_then(|subject| subject.health().died)
                .is_some_and(|died| (field.now() - died).0 <= count.into()),
        }
    }

    fn is_in(self, state: State, it: Creature, viewer: Creature) -> bool {
        let (field, health) = (it.field(), it.health());
        let holds = |holder: Creature, held: Creature| {
            held.get::<Grappled>().is_some_and(|hold| hold.by == holder.id)
        };
        match state {
            State::Foe => it.side() != viewer.side(),
            State::Ally => it.side() == viewer.side(),
            State::Myself => it.id == viewer.id,
            State::Wounded => health.hp < conditions::maximum_hp(it),
            State::Bloodied => health.hp <= conditions::maximum_hp(it) / 2,
            State::Down => health.hp == 0,
            State::Dead => health.life == Life::Dead,
            State::Flying => it.position().height > Feet::ZERO,
            State::InWater => it.board().map().terrain_at(it.position().square) == Some(Terrain::Water),
            State::InShadow => light::light_on(field, it.space()) < Light::Bright,
            State::YetToAct => field.fight().is_on() && it.budget().lap == 0,
            State::Always => true,
            State::Fighting => field.fight().is_on(),
            State::InTurn => !field.fight().is_on() || turns::has_the_turn(it),
            State::YetToAttack => it.budget().last_target.is_none(),
            State::Ambushed => {
                it.is(Condition::Surprised) || it.budget().was_surprised && field.fight().round == 1
            }
            State::Seen => sight::sees(viewer, it),
            State::SeesMe => sight::sees(it, viewer),
            State::Hears => sight::can_hear(it),
            State::AllyBeside => field.living().any(|ally| {
                ally.side() == viewer.side()
                    && ![viewer.id, it.id].contains(&ally.id)
                    && field.within(Feet::SQUARE, ally.space(), it.space())
                    && !conditions::is_incapacitated(ally)
            }),
            State::Held => holds(viewer, it),
            State::HoldsMe => holds(it, viewer),
            State::Source => self.origin.is_some_and(|origin| origin.by == it.id),
            State::Marked => it.statuses().iter().any(|status| {
                status.gives.has(Knack::Marked)
                    && self.origin.is_some_and(|origin| origin.casting == status.origin.casting)
            }),
            State::Blindsighted => sight::sees_through_illusions(it, viewer),
            State::SeesSource => self.origin.is_some_and(|origin| sight::sees(it, field.creature(origin.by))),
            State::Quarry => field.living().any(|other| self.is_in(State::Marked, other, viewer)),
            State::CharmProof => it.stats().shrugs_off(Condition::Charmed.into()),
            State::PoisonProof => it.stats().immune.contains(DamageType::Poison),
            State::CharmedByMe => sources(it, Condition::Charmed).any(|charmer| charmer == Some(viewer.id)),
        }
    }
}

/// For each cause of a condition, the creature behind it, if any is.
pub fn sources(who: Creature<'_>, condition: Condition) -> impl Iterator<Item = Option<CreatureId>> {
    who.causes().iter().filter(move |cause| cause.0 == condition).map(move |&(_, until)| {
        who.statuses().iter().find(|status| until == Until::Status(status.id)).map(|status| status.origin.by)
    })
}

/// How much nearer its present straight run has brought it. A rider does not share its mount's.
fn ground_gained(who: Creature, target: Creature) -> Feet {
    let distance = |from| who.field().distance(from, target.space()).unwrap_or_default();
    let run_from = who.budget().run_from.filter(|_| turns::has_the_turn(who));
    run_from.map_or(Feet::ZERO, |start| distance(who.space().at(start)) - distance(who.space()))
}
