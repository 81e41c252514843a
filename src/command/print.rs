//! Writing a command as the line that would be typed for it.

use itertools::Itertools;

use super::{
    Act, Aid, Arrival, Brush, Call, Cast, Check, Command, CreatureId, Edit, Moment, Mould, Start, Target,
    Thing, Trigger, Verb,
};
use crate::{
    grid::{Place, Square},
    names::look_up,
};

impl Command {
    /// [`Command::parse`] reads this back as the same command.
    pub fn print(&self, cast: &impl Cast) -> String {
        let name = |who: &CreatureId| cast.name_of(*who);
        let side = |wanted| cast.side_names().filter(move |&(_, side)| side == wanted).map(|(name, _)| name);
        let words = match self {
            Self::Start(Start { openers, grouped }) => {
                words![Verb::Start; ..openers.iter().map(|who| name(who).as_str()).chain(grouped.then_some("--grouped"))]
            }
            Self::Secret(command) => return format!("{} {}", Verb::Secret, command.print(cast)),
            Self::Together(all) => {
                return all.iter().map(|each| each.print(cast)).join(&format!(" {} ", Self::AND));
            }
            Self::March(who, through, order) => {
                let order = order.iter().flat_map(|order| words!["--order", order]);
                words![Verb::March, name(who); ..through.iter().map(|&place| cast.place_name(place)).chain(order)]
            }
            Self::Activity(activity) => activity.words(cast),
            Self::Next => words![Verb::Next],
            Self::Rest(rest) => words![Verb::Rest, rest],
            Self::Roll(roll) => words![Verb::Roll, roll],
            Self::Morale(of) => words![Verb::Morale; ..side(*of)],
            Self::Combine(ability, needed, team) => {
                words![Verb::Combine, ability, needed; ..team.iter().map(name)]
            }
            Self::Formation(formation) => words![Verb::Formation, formation.name; ..formation.words(cast)],
            Self::Until(Moment::Part(part)) => words![Verb::Until, "phase", part.phase; ..side(part.side)],
            Self::Door(at) => words![Verb::Door, cast.place_name(*at)],
            Self::Brush(brush) => brush.words(cast),
            Self::End => words![Verb::End],
            Self::Stop => words![Verb::Stop],
            Self::Until(Moment::Turn(who)) => words![Verb::Until, "turn", name(who)],
            Self::Until(Moment::Round(round)) => words![Verb::Until, "round", round],
            Self::Wait(time) => words![Verb::Wait, time],
            Self::Light(map, light) => {
                words![Verb::Light, light; ..cast.further_map(*map)]
            }
            Self::Add(Arrival { base, at, count, side }) => {
                let options = [
                    (*count != 1).then(|| words!["--count", count]),
                    side.as_ref().map(|side| words!["--side", side]),
                ];
                let (verb, base) = match base {
                    Mould::Bestiary(monster) => (Verb::Add, monster),
                    Mould::Copy(original) => (Verb::Copy, name(original)),
                };
                words![verb, base, cast.place_name(*at); ..options.into_iter().flatten().flatten()]
            }
            Self::Check(who, check) => words![Verb::Check, name(who), check.aptitude; ..check.options(cast)],
            Self::Act(who, act) => act.words(*who, cast),
            Self::Force(who, act) => words![Verb::Force; ..act.words(*who, cast)],
            Self::Edit(who, edit) => edit.words(*who, cast),
        };
        words.iter().map(|word| shlex::try_quote(word).expect("names hold no control characters")).join(" ")
    }
}

impl Brush {
    fn words(&self, cast: &impl Cast) -> Vec<String> {
        let verb = if self.reveals { Verb::Reveal } else { Verb::Conceal };
        let block = |&[square, last]: &[Square; 2]| {
            let first = cast.place_name(Place { map: self.map, square });
            if square == last { first } else { format!("{first}..{last}") }
        };
        match &self.blocks[..] {
            [] => words![verb, "all"; ..cast.further_map(self.map)],
            blocks => words![verb; ..blocks.iter().map(block)],
        }
    }
}

impl Check {
    fn options(&self, cast: &impl Cast) -> Vec<String> {
        let options = [
            self.dc.map(|dc| words!["--dc", dc]),
            self.task.as_ref().map(|task| words!["--task", task]),
            self.helper.map(|helper| words!["--helper", cast.name_of(helper)]),
            self.sway.map(|sway| words![format!("--{sway}")]),
        ];
        options.into_iter().flatten().concat()
    }
}

impl Call {
    fn words(&self, cast: &impl Cast) -> Vec<String> {
        let targets = self.targets.iter().map(|target| match *target {
            Target::Creature(who) => cast.name_of(who).to_string(),
            // A creature may have the name of a square, and would be read first.
            Target::Square(place) if look_up("creature", &cast.place_name(place), cast.names()).is_ok() => {
                cast.map_names()
                    .filter(|&(_, map)| map == place.map)
                    .map(|(map, _)| format!("{map}:{}", place.square))
                    .collect()
            }
            Target::Square(place) => cast.place_name(place),
        });
        words![self.name; ..targets.chain(self.slot.into_iter().flat_map(|slot| words!["--slot", slot]))]
    }
}

impl Act {
    fn words(&self, id: CreatureId, cast: &impl Cast) -> Vec<String> {
        let (name, place) = (|other: &CreatureId| cast.name_of(*other), |place: &_| cast.place_name(*place));
        let who = name(&id);
        match self {
            Self::Move(through) => words![Verb::Move, who; ..through.iter().map(place)],
            Self::Stand => words![Verb::Stand, who],
            Self::Mount(steed) => words![Verb::Mount, who, name(steed)],
            Self::Dismount(to) => words![Verb::Dismount, who, place(to)],
            Self::Control(on) => words![Verb::Control, who, if *on { "on" } else { "off" }],

            Self::Attack { target, weapon } => words![Verb::Attack, who, name(target); ..weapon],
            Self::Offhand(target) => words![Verb::Offhand, who, name(target)],
            Self::Grapple(target) => words![Verb::Grapple, who, name(target)],
            Self::Release(target) => words![Verb::Release, who, name(target)],
            Self::Fly(height) => words![Verb::Fly, who, height.0],
            Self::Squeeze => words![Verb::Squeeze, who],
            Self::Free(other) => words![Verb::Free, who, name(other)],
            Self::Shove(target, how) => words![Verb::Shove, who, name(target), how],
            Self::Use(call) => words![Verb::Use, who; ..call.words(cast)],
            Self::Cast(call) => words![Verb::Cast, who; ..call.words(cast)],
            Self::Dismiss(spell) => words![Verb::Dismiss, who; ..spell],
            Self::Hide => words![Verb::Hide, who],
            Self::Search => words![Verb::Search, who],
            Self::Charge(target) => words![Verb::Charge, who, name(target)],
            Self::Brace => words![Verb::Brace, who],
            Self::Treat(patient) => words![Verb::Treat, who, name(patient)],
            Self::Escape => words![Verb::Escape, who],
            Self::Dash(to) => words![Verb::Dash, who; ..to.iter().map(place)],
            Self::Disengage => words![Verb::Disengage, who],
            Self::Dodge => words![Verb::Dodge, who],
            Self::Help { ally, aid: Aid::Against(target) } => {
                words![Verb::Help, who, name(ally), "--against", name(target)]
            }
            Self::Help { ally, aid: Aid::Check { aptitude, half } } => {
                words![Verb::Help, who, name(ally), "--check", aptitude; ..half.then_some("--half")]
            }
            Self::Ready { triggers, act } => {
                let when = triggers.iter().flat_map(|trigger| words!["--when", trigger.print(cast)]);
                words![Verb::Ready, who; ..when.chain(words!["--do", Command::Act(id, *act.clone()).print(cast)])]
            }
            Self::Delay(count) => words![Verb::Delay, who, count],
            Self::Bind(patient) => words![Verb::Bind, who, name(patient)],
            Self::Wake(sleeper) => words![Verb::Wake, who, name(sleeper)],

            Self::Interact(Thing::Door(at)) => words![Verb::Interact, who, place(at)],
            Self::Interact(Thing::Other(thing)) => words![Verb::Interact, who, thing],
            Self::Swap { held, stowed } => words![Verb::Swap, who, held, stowed],
            Self::Stow(item) => words![Verb::Stow, who, item],
            Self::Drop(item) => words![Verb::Drop, who, item],
            Self::Take(item) => words![Verb::Take, who, item],

            Self::Attune(item) => words![Verb::Attune, who, item],
            Self::Unattune(item) => words![Verb::Unattune, who, item],
            Self::Identify(item, study) => words![Verb::Identify, who, item, study],
            Self::HitDie => words![Verb::HitDie, who],
            Self::Activate(item) => words![Verb::Activate, who, item],
            Self::Deactivate(item) => words![Verb::Deactivate, who, item],
            Self::Warg(beast) => words![Verb::Warg, who, name(beast)],
            Self::Unwarg => words![Verb::Unwarg, who],
            Self::Portal(at) => words![Verb::Portal, who, place(at)],
            Self::ClosePortal => words![Verb::Close, who],
        }
    }
}

impl Edit {
    fn words(&self, who: CreatureId, cast: &impl Cast) -> Vec<String> {
        let who = cast.name_of(who);
        match self {
            Self::Damage(points, kind) => words![Verb::Damage, who, points; ..kind],
            Self::Heal(points) => words![Verb::Heal, who, points],
            Self::Hp(points) => words![Verb::Hp, who, points],
            Self::Initiative(count) => words![Verb::Initiative, who, count],
            Self::Grant(item) => words![Verb::Grant, who, item],
            Self::Level(item) => words![Verb::Level, who, item],
            Self::Strip(item) => words![Verb::Strip, who, item],
            Self::Revive => words![Verb::Revive, who],
            Self::Give(ailment) => words![Verb::Give, who, ailment],
            Self::GiveFor(condition, time) => words![Verb::Give, who, condition, "--for", time],
            Self::Temp(points) => words![Verb::Temp, who, points],
            Self::Save(ability, dc) => words![Verb::Save, who, ability, dc],
            Self::Resist(peril) => words![Verb::Save, who, peril],
            Self::Sway(sway) => words![Verb::Give, who, sway],
            Self::Dispel(name) => words![Verb::Dispel, who, name],
            Self::Refresh => words![Verb::Refresh, who],
            Self::Lift(height) => words![Verb::Lift, who, height.0],
            Self::Clear(ailment) => words![Verb::Clear, who, ailment],
            Self::Place(at) => words![Verb::Place, who, cast.place_name(*at)],
            Self::Push(direction, feet) => words![Verb::Push, who, direction, feet.0],
            Self::Send(feet) => words![Verb::Send, who, feet.0],
            Self::Remove => words![Verb::Remove, who],
            Self::Trigger => words![Verb::Trigger, who],
        }
    }
}

impl Trigger {
    pub fn print(&self, cast: &impl Cast) -> String {
        match self {
            Self::Near(who) => format!("near {}", cast.name_of(*who)),
            Self::Told(text) => text.to_string(),
        }
    }
}
