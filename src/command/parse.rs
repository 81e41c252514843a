//! Reading a command from its written form.

use super::{
    Act, Activity, Aid, Ailment, Angling, Arrival, Brush, Call, Cast, Check, Command, CreatureId, Edit,
    Formation, Journey, Moment, Mould, Noun, Shove, Start, Study, Sway, SyntaxError, Target, Thing, Trigger,
    Words, read_place,
};
use crate::{
    content::{Ability, Aptitude, Peril},
    grid::{BadSquare, Feet, Place},
    names::{Name, keywords, look_up},
};

keywords! {
    /// The first word of a command.
    pub enum Verb as "command" {
        Start, End, Stop, Until, Wait, Light, Add, Copy, Force, Check,
        Fly, Squeeze, Free, Shove, Use, Cast, Dismiss, Hide, Search, Temp, Save, Dispel, Refresh, Lift,
        Move, Stand, Mount, Dismount, Control,
        Attack, Offhand, Grapple, Release, Escape, Dash, Disengage, Dodge, Help, Ready, Delay, Wake, Bind,
        Interact, Swap, Stow, Drop, Take,
        Activate, Deactivate, Warg, Unwarg, Portal, Close,
        Damage, Heal, Revive, Give, Clear, Place, Push, Send, Remove, Trigger,
        Hp, Initiative, Grant, Strip, Door, Reveal, Conceal, Secret, March,
        Next, Rest, Roll, Morale, Combine, Formation, Charge, Brace, Withdraw, Treat,
        Travel, Train, Craft, Fish, Contest, Gold, Attune, Unattune, Identify, HitDie, Level,
    }
}

type Parsed<T> = Result<T, SyntaxError>;

impl Command {
    /// The word that joins commands into one step.
    pub const AND: &str = "&";

    pub fn parse(line: &str, cast: &impl Cast) -> Parsed<Self> {
        let mut words = Words::split(line, cast)?;
        let command = Self::read(words.keyword("a command")?, &mut words)?;
        words.finish(command)
    }

    /// Reads what follows a verb.
    pub fn read(verb: Verb, words: &mut Words<impl Cast>) -> Parsed<Self> {
        let is_secret = verb == Verb::Secret;
        let verb = if is_secret { words.keyword("a command")? } else { verb };
        let mut all = vec![Self::read_one(verb, words)?];
        while words.skip(Self::AND) {
            all.push(Self::read_one(words.keyword("a command")?, words)?);
        }
        let command = match &all[..] {
            [only] => only.clone(),
            _ if all.iter().all(|each| matches!(each, Self::Edit(..) | Self::Check(..))) => {
                Self::Together(all)
            }
            _ => {
                return Err(SyntaxError(
                    "only checks and the GM's edits of creatures can be joined with &".into(),
                ));
            }
        };
        Ok(if is_secret { Self::Secret(Box::new(command)) } else { command })
    }

    fn read_one<C: Cast>(verb: Verb, words: &mut Words<C>) -> Parsed<Self> {
        let feet = |words: &mut Words<C>| words.number("a number of feet").map(Feet);
        let points = |words: &mut Words<C>| words.number("a number of hit points");
        let item = |words: &mut Words<C>| words.last_name(Noun::Item);

        Ok(match verb {
            Verb::Start => Self::Start(start(words)?),
            Verb::Secret => {
                return Err(SyntaxError("\"secret\" comes once, at the start of the line".into()));
            }
            Verb::March => march(words)?,
            Verb::Next => Self::Next,
            Verb::Travel => Self::Activity(Activity::Travel(Journey::read(words)?)),
            Verb::Train => Self::Activity(Activity::read_training(words)?),
            Verb::Craft => Self::Activity(Activity::read_crafting(words)?),
            Verb::Fish => Self::Activity(Activity::Fish(Angling::read(words)?)),
            Verb::Contest => Self::Activity(Activity::Contest([
                (words.creature()?, aptitude(words)?),
                (words.creature()?, aptitude(words)?),
            ])),
            Verb::Gold if words.skip("none") => Self::Activity(Activity::Gold(None)),
            Verb::Gold => Self::Activity(Activity::Gold(Some(words.number("a number of gold pieces")?))),
            Verb::Attune => Self::Act(words.creature()?, Act::Attune(item(words)?)),
            Verb::Unattune => Self::Act(words.creature()?, Act::Unattune(item(words)?)),
            Verb::Identify => Self::Act(
                words.creature()?,
                Act::Identify(
                    words.name(Noun::Item)?,
                    words.optional(|words| words.keyword("a way"))?.unwrap_or(Study::Rest),
                ),
            ),
            Verb::HitDie => Self::Act(words.creature()?, Act::HitDie),
            Verb::Level => Self::Edit(words.creature()?, Edit::Level(item(words)?)),
            Verb::Rest => Self::Rest(words.keyword("short or long")?),
            Verb::Roll => Self::Roll(words.keyword("what to roll")?),
            Verb::Morale => Self::Morale(words.side()?),
            Verb::Combine => Self::Combine(
                words.keyword("an ability")?,
                words.number("the total needed")?,
                words.several(Words::creature)?,
            ),
            Verb::Formation => Self::Formation(Formation::read(words)?),
            Verb::Charge => Self::Act(words.creature()?, Act::Charge(words.creature()?)),
            Verb::Brace => Self::Act(words.creature()?, Act::Brace),
            Verb::Treat => Self::Act(words.creature()?, Act::Treat(words.creature()?)),
            Verb::Door => Self::Door(words.place()?),
            Verb::Reveal | Verb::Conceal => Self::Brush(brush(verb == Verb::Reveal, words)?),
            Verb::Hp => Self::Edit(words.creature()?, Edit::Hp(points(words)?)),
            Verb::Initiative => {
                Self::Edit(words.creature()?, Edit::Initiative(words.number("an initiative count")?))
            }
            Verb::Grant => Self::Edit(words.creature()?, Edit::Grant(words.last_name(Noun::Equipment)?)),
            Verb::Strip => Self::Edit(words.creature()?, Edit::Strip(item(words)?)),
            Verb::End => Self::End,
            Verb::Stop => Self::Stop,
            Verb::Until => Self::Until(moment(words)?),
            Verb::Wait => Self::Wait(words.parse("a length of time")?),
            Verb::Light => {
                let light = words.keyword("bright, dim or dark")?;
                Self::Light(words.optional(Words::map)?.unwrap_or_default(), light)
            }
            Verb::Add => Self::Add(arrival(Mould::Bestiary(words.name(Noun::Monster)?), words)?),
            Verb::Copy => Self::Add(arrival(Mould::Copy(words.creature()?), words)?),
            Verb::Force => match words.keyword("a command")? {
                Verb::Force => return Err(SyntaxError("one \"force\" is enough".into())),
                verb => match Self::read_one(verb, words)? {
                    Self::Act(who, act) => Self::Force(who, act),
                    _ => return Err(SyntaxError("only what a creature does can be forced".into())),
                },
            },
            Verb::Fly => Self::Act(words.creature()?, Act::Fly(feet(words)?)),
            Verb::Squeeze => Self::Act(words.creature()?, Act::Squeeze),
            Verb::Free => Self::Act(words.creature()?, Act::Free(words.creature()?)),
            Verb::Shove => Self::Act(
                words.creature()?,
                Act::Shove(
                    words.creature()?,
                    words.optional(|words| words.keyword("prone or away"))?.unwrap_or(Shove::Prone),
                ),
            ),
            Verb::Use => Self::Act(words.creature()?, Act::Use(call(Noun::Action, words)?)),
            Verb::Cast => Self::Act(words.creature()?, Act::Cast(call(Noun::Spell, words)?)),
            Verb::Dismiss => Self::Act(
                words.creature()?,
                Act::Dismiss(words.optional(|words| words.last_name(Noun::Effect))?),
            ),
            Verb::Hide => Self::Act(words.creature()?, Act::Hide),
            Verb::Search => Self::Act(words.creature()?, Act::Search),
            Verb::Temp => Self::Edit(words.creature()?, Edit::Temp(points(words)?)),
            Verb::Save => Self::Edit(words.creature()?, save(words)?),
            Verb::Dispel => Self::Edit(words.creature()?, Edit::Dispel(words.last_name(Noun::Effect)?)),
            Verb::Refresh => Self::Edit(words.creature()?, Edit::Refresh),
            Verb::Lift => Self::Edit(words.creature()?, Edit::Lift(feet(words)?)),
            Verb::Check => Self::Check(words.creature()?, check(words)?),

            Verb::Move => Self::Act(words.creature()?, Act::Move(route(words.several(Words::place)?)?)),
            Verb::Stand => Self::Act(words.creature()?, Act::Stand),
            Verb::Mount => Self::Act(words.creature()?, Act::Mount(words.creature()?)),
            Verb::Dismount => Self::Act(words.creature()?, Act::Dismount(words.place()?)),
            Verb::Control => Self::Act(
                words.creature()?,
                Act::Control(words.one_of("setting", [("on", true), ("off", false)])?),
            ),

            Verb::Attack => Self::Act(
                words.creature()?,
                Act::Attack {
                    target: words.creature()?,
                    weapon: words.optional(|words| words.last_name(Noun::Weapon))?,
                },
            ),
            Verb::Offhand => Self::Act(words.creature()?, Act::Offhand(words.creature()?)),
            Verb::Grapple => Self::Act(words.creature()?, Act::Grapple(words.creature()?)),
            Verb::Release => Self::Act(words.creature()?, Act::Release(words.creature()?)),
            Verb::Escape => Self::Act(words.creature()?, Act::Escape),
            Verb::Dash => Self::Act(words.creature()?, Act::Dash(words.optional(Words::place)?)),
            Verb::Disengage | Verb::Withdraw => Self::Act(words.creature()?, Act::Disengage),
            Verb::Dodge => Self::Act(words.creature()?, Act::Dodge),
            Verb::Help => {
                Self::Act(words.creature()?, Act::Help { ally: words.creature()?, aid: aid(words)? })
            }
            Verb::Ready => ready(words.creature()?, words)?,
            Verb::Delay => Self::Act(words.creature()?, Act::Delay(words.number("an initiative count")?)),
            Verb::Bind => Self::Act(words.creature()?, Act::Bind(words.creature()?)),
            Verb::Wake => Self::Act(words.creature()?, Act::Wake(words.creature()?)),

            Verb::Interact => Self::Act(words.creature()?, Act::Interact(thing(words)?)),
            Verb::Swap => Self::Act(
                words.creature()?,
                Act::Swap { held: words.name(Noun::Item)?, stowed: item(words)? },
            ),
            Verb::Stow => Self::Act(words.creature()?, Act::Stow(item(words)?)),
            Verb::Drop => Self::Act(words.creature()?, Act::Drop(item(words)?)),
            Verb::Take => Self::Act(words.creature()?, Act::Take(item(words)?)),

            Verb::Activate => Self::Act(words.creature()?, Act::Activate(item(words)?)),
            Verb::Deactivate => Self::Act(words.creature()?, Act::Deactivate(item(words)?)),
            Verb::Warg => Self::Act(words.creature()?, Act::Warg(words.creature()?)),
            Verb::Unwarg => Self::Act(words.creature()?, Act::Unwarg),
            Verb::Portal => Self::Act(words.creature()?, Act::Portal(words.place()?)),
            Verb::Close => Self::Act(words.creature()?, Act::ClosePortal),

            Verb::Damage => Self::Edit(
                words.creature()?,
                Edit::Damage(points(words)?, words.optional(|words| words.keyword("a damage type"))?),
            ),
            Verb::Heal => Self::Edit(words.creature()?, Edit::Heal(points(words)?)),
            Verb::Revive => Self::Edit(words.creature()?, Edit::Revive),
            Verb::Give => Self::Edit(words.creature()?, gift(words)?),
            Verb::Clear => Self::Edit(
                words.creature()?,
                Edit::Clear(words.one_of("condition", Ailment::all().map(|each| (each, each)))?),
            ),
            Verb::Place => Self::Edit(words.creature()?, Edit::Place(words.place()?)),
            Verb::Push => {
                Self::Edit(words.creature()?, Edit::Push(words.keyword("a direction")?, feet(words)?))
            }
            Verb::Send => Self::Edit(words.creature()?, Edit::Send(feet(words)?)),
            Verb::Remove => Self::Edit(words.creature()?, Edit::Remove),
            Verb::Trigger => Self::Edit(words.creature()?, Edit::Trigger),
        })
    }
}

fn start(words: &mut Words<impl Cast>) -> Parsed<Start> {
    let mut start = Start::default();
    while !words.is_empty() {
        let openers = words.cast.names().map(|(name, who)| (name.as_str(), Some(who)));
        match words.one_of("creature", openers.chain([("--grouped", None)]))? {
            Some(opener) => start.openers.push(opener),
            None => start.grouped = true,
        }
    }
    Ok(start)
}

fn march(words: &mut Words<impl Cast>) -> Parsed<Command> {
    let (who, mut through, mut order) = (words.creature()?, vec![words.place()?], None);
    while !words.is_empty() {
        words.offer(["--order"]);
        match words.skip("--order") {
            true => order = Some(words.parse("a formation")?),
            false => through.push(words.place()?),
        }
    }
    Ok(Command::March(who, route(through)?, order))
}

/// Each square costs a search of the map.
fn route(squares: Vec<Place>) -> Parsed<Vec<Place>> {
    const LONGEST: usize = 500;
    match squares.len() {
        ..=LONGEST => Ok(squares),
        _ => Err(SyntaxError(format!("a route names at most {LONGEST} squares"))),
    }
}

fn save(words: &mut Words<impl Cast>) -> Parsed<Edit> {
    let abilities = Ability::ALL.iter().map(|&ability| (<&str>::from(ability), Edit::Save(ability, 0)));
    match words.one_of(
        "ability",
        abilities.chain(Peril::ALL.iter().map(|&peril| (peril.into(), Edit::Resist(peril)))),
    )? {
        Edit::Save(ability, _) => Ok(Edit::Save(ability, words.number("a DC")?)),
        resist => Ok(resist),
    }
}

fn gift(words: &mut Words<impl Cast>) -> Parsed<Edit> {
    let ailments = Ailment::all().map(|each| (each.to_string(), Edit::Give(each)));
    match words.one_of(
        "condition",
        ailments.chain(Sway::ALL.iter().map(|&sway| (sway.to_string(), Edit::Sway(sway)))),
    )? {
        Edit::Give(Ailment::Condition(condition)) if words.skip("--for") => {
            Ok(Edit::GiveFor(condition, words.parse("a length of time")?))
        }
        gift => Ok(gift),
    }
}

fn aptitude(words: &mut Words<impl Cast>) -> Parsed<Aptitude> {
    words.offer(Aptitude::all());
    words.parse("an ability or skill")
}

/// `all [MAP]`, or squares and rectangles such as `B2..F6`.
fn brush(reveals: bool, words: &mut Words<impl Cast>) -> Parsed<Brush> {
    if words.skip("all") {
        return Ok(Brush {
            reveals,
            map: words.optional(Words::map)?.unwrap_or_default(),
            blocks: Vec::new(),
        });
    }
    let blocks = words.several(|words| {
        words.offer(["all"]);
        let word = words.word("a square, or a block such as B2..F6")?;
        let (first, last) = word.split_once("..").map_or((&*word, None), |(first, last)| (first, Some(last)));
        let first = read_place(first, words.cast.map_names())?;
        let last =
            last.map(str::parse).transpose().map_err(|error: BadSquare| SyntaxError(error.to_string()))?;
        Ok((first.map, [first.square, last.unwrap_or(first.square)]))
    })?;
    let map = blocks[0].0;
    if blocks.iter().any(|block| block.0 != map) {
        return Err(SyntaxError("the squares must all be on one map".into()));
    }
    Ok(Brush { reveals, map, blocks: blocks.into_iter().map(|(_, corners)| corners).collect() })
}

fn moment(words: &mut Words<impl Cast>) -> Parsed<Moment> {
    match words.among("moment", ["turn", "round", "phase"])? {
        "phase" => words.part().map(Moment::Part),
        "turn" => words.creature().map(Moment::Turn),
        _ => words.number("a round").map(Moment::Round),
    }
}

fn arrival(base: Mould, words: &mut Words<impl Cast>) -> Parsed<Arrival> {
    let mut arrival = Arrival { base, at: words.place()?, count: 1, side: None };
    while !words.is_empty() {
        match words.among("option", ["--count", "--side"])? {
            "--count" => arrival.count = words.number("how many")?,
            _ => arrival.side = Some(words.parse("a side")?),
        }
    }
    Ok(arrival)
}

fn call(noun: Noun, words: &mut Words<impl Cast>) -> Parsed<Call> {
    let mut call = Call { name: words.name(noun)?, targets: Vec::new(), slot: None };
    while !words.is_empty() {
        if words.skip("--slot") {
            call.slot = Some(words.number("a slot's level")?);
            continue;
        }
        let (word, cast) = (words.name(Noun::Target)?.to_string(), words.cast);
        let target = look_up("creature or square", &word, cast.names()).map(Target::Creature);
        call.targets.push(target.or_else(|unknown| {
            read_place(&word, cast.map_names()).map(Target::Square).map_err(|_| unknown)
        })?);
    }
    Ok(call)
}

fn thing(words: &mut Words<impl Cast>) -> Parsed<Thing> {
    let name = words.last_name(Noun::Thing)?;
    let is_one_word = name.as_str().rsplit(':').next().is_some_and(|square| !square.contains(' '));
    let place = read_place(name.as_str(), words.cast.map_names()).ok().filter(|_| is_one_word);
    Ok(place.map_or(Thing::Other(name), Thing::Door))
}

fn check(words: &mut Words<impl Cast>) -> Parsed<Check> {
    let mut check = Check::of(aptitude(words)?);
    while !words.is_empty() {
        match words.among("option", ["--dc", "--task", "--helper", "--advantage", "--disadvantage"])? {
            "--dc" => check.dc = Some(words.number("a DC")?),
            "--task" => check.task = Some(words.parse("the task's name")?),
            "--helper" => check.helper = Some(words.creature()?),
            "--advantage" => check.sway = Some(Sway::Advantage),
            _ => check.sway = Some(Sway::Disadvantage),
        }
    }
    Ok(check)
}

fn aid(words: &mut Words<impl Cast>) -> Parsed<Aid> {
    let half = words.skip("--half");
    match words.among("option", ["--against", "--check"])? {
        "--against" if half => Err(SyntaxError("--half goes with --check".into())),
        "--against" => words.creature().map(Aid::Against),
        _ => Ok(Aid::Check { aptitude: aptitude(words)?, half: half || words.skip("--half") }),
    }
}

fn ready(who: CreatureId, words: &mut Words<impl Cast>) -> Parsed<Command> {
    let (mut triggers, mut command) = (Vec::new(), None);
    while !words.is_empty() {
        match words.among("option", ["--when", "--do"])? {
            "--when" => triggers.push(trigger(words.parse("a trigger")?, words.cast)?),
            _ => command = Some(Command::parse(&words.word("a command")?, words.cast)?),
        }
    }
    match command {
        Some(Command::Act(doer, act)) if doer == who && !triggers.is_empty() => {
            Ok(Command::Act(who, Act::Ready { triggers, act: Box::new(act) }))
        }
        _ => Err(SyntaxError(format!(
            "ready needs --when TRIGGER, and --do with something that {} does",
            words.cast.name_of(who)
        ))),
    }
}

fn trigger(text: Name, cast: &impl Cast) -> Parsed<Trigger> {
    match text.as_str().split_once(' ').filter(|(first, _)| first.eq_ignore_ascii_case("near")) {
        Some((_, name)) => {
            let unquoted = name.trim_matches(['"', '\'']);
            Ok(Trigger::Near(
                look_up("creature", name, cast.names())
                    .or_else(|_| look_up("creature", unquoted, cast.names()))?,
            ))
        }
        None => Ok(Trigger::Told(text)),
    }
}
