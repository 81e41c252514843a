//! The one facade over a fight in play: submit, answer, cancel, undo and redo.

mod gateway;
mod queue;
mod seats;

use bevy_ecs::world::World;
use gateway::Gateway;
pub use queue::{Cue, Queue};
pub use seats::{Habit, Seat, Seats};

use crate::{
    battle::{Event, Lookup, Snapshot},
    bots,
    command::{Answer, Cast, Command, Question, Roll},
    dice::{Faces, Generator, Impossible},
    files::Scene,
    record::{Deed, Entry, Given, NothingTo, Opening, Record},
    rules::{self, Pending, Referee, Refusal, Stop},
};

pub struct Table {
    referee: Referee,
    record: Record,
    /// Beside the world, not in it: resuming a command must not rewind the dice.
    generator: Generator,
    pub seats: Seats,
    /// Faces and answers that were given ahead of time.
    pub queue: Queue,
    open: Option<Unfinished>,
}

/// A command that is waiting for a person.
struct Unfinished {
    command: Command,
    tape: Vec<Given>,
    events: Vec<Event>,
    needs: Pending,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Nothing(#[from] NothingTo),
    #[error("answer the question first, or cancel")]
    QuestionOpen,
    #[error(transparent)]
    Impossible(#[from] Impossible),
    #[error("that is not one of the answers")]
    NotAnOption,
    /// A queued face or answer that does not fit what was asked.
    #[error("{0}")]
    BadCue(String),
}

impl Table {
    /// The most rounds that bots play before a fight is called a draw.
    pub const ROUND_LIMIT: u32 = 200;

    /// Sets out a scene, with the given seed, or else its own, or else a fresh one.
    pub fn set(scene: &Scene, seed: Option<u64>) -> Self {
        let seed = seed.or(scene.seed).unwrap_or_else(|| rand::random::<u32>().into());
        Self::resume(Record::new(Opening {
            name: scene.name.clone(),
            about: scene.about.clone(),
            seed,
            state: Referee::settled(&scene.opening),
        }))
    }

    /// Carries on from where a record ends.
    pub fn resume(record: Record) -> Self {
        let state = &record.opening.state;
        let mut referee = Referee::new(state);
        referee.catch_up(record.events());
        let mut seats = Seats::default();
        for side in record.deeds().next_back().into_iter().flat_map(|deed| &deed.bots) {
            seats.set(*side, Seat::Bot);
        }
        Self { referee, generator: record.generator(), seats, record, queue: Queue::default(), open: None }
    }

    pub fn world(&self) -> &World {
        self.referee.world()
    }

    pub fn snapshot(&self) -> Snapshot {
        self.referee.snapshot()
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Whether a command waits for an answer or for real dice.
    pub fn is_waiting(&self) -> bool {
        self.open.is_some()
    }

    pub fn question(&self) -> Option<&Question> {
        if let Pending::Choice(question) = &self.open.as_ref()?.needs { Some(question) } else { None }
    }

    /// The real dice that are waited for, and the command that needs them.
    pub fn dice_wanted(&self) -> Option<(Roll, &Command)> {
        let open = self.open.as_ref()?;
        if let Pending::Roll(roll) = open.needs { Some((roll, &open.command)) } else { None }
    }

    /// What the command that waits for an answer has done so far.
    pub fn unfinished_events(&self) -> &[Event] {
        self.open.as_ref().map_or(&[], |open| &open.events)
    }

    /// Plays a command to its end or its first open question, and returns what happened.
    pub fn submit(&mut self, command: Command) -> Result<&[Event], TableError> {
        self.must_be_idle()?;
        self.run(command, Vec::new())
    }

    /// Carries on with the unfinished command, and returns what is new.
    pub fn answer(&mut self, answer: Answer) -> Result<&[Event], TableError> {
        let question = self.question().ok_or(TableError::NotAnOption)?;
        let answer = question.accept(answer).ok_or(TableError::NotAnOption)?;
        self.carry_on(Given::Choice { who: question.who, topic: question.topic.clone(), answer })
    }

    /// The same for real dice, as they were typed. With nothing typed, it rolls them.
    pub fn enter_dice(&mut self, text: &str) -> Result<&[Event], TableError> {
        let (roll, _) = self.dice_wanted().ok_or(TableError::NotAnOption)?;
        let faces = match text.trim() {
            "" => (0..roll.dice.count).map(|_| self.generator.roll(roll.dice.sides)).collect(),
            text => Faces::typed(text, roll.dice)?,
        };
        self.carry_on(Given::Dice { roll, faces })
    }

    fn carry_on(&mut self, given: Given) -> Result<&[Event], TableError> {
        let Unfinished { command, mut tape, events, .. } = self.open.take().ok_or(TableError::NotAnOption)?;
        tape.push(given);
        self.referee.restore(&self.record.opening.state, self.record.events());
        Ok(&self.run(command, tape)?[events.len()..])
    }

    /// Takes back the unfinished command, dice and all.
    pub fn cancel(&mut self) {
        self.open = None;
        self.queue.give_back(self.record.entries().len());
        self.rewind();
    }

    pub fn undo(&mut self) -> Result<(), TableError> {
        self.must_be_idle()?;
        let deed = self.record.push(Entry::Undo {})?;
        self.queue.give_back(deed);
        self.rewind();
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), TableError> {
        self.must_be_idle()?;
        let deed = self.record.push(Entry::Redo {})?;
        self.queue.use_again(deed);
        self.rewind();
        Ok(())
    }

    /// The next command that needs no person: a bot's, or the end of a turn with nothing to decide.
    pub fn automatic_command(&self) -> Option<Command> {
        let acting = self.world().acting().filter(|_| self.open.is_none())?;
        match self.seats.of(acting.side()) {
            _ if self.world().fight().round > Self::ROUND_LIMIT => None,
            Seat::Bot => Some(bots::next_command(acting)),
            Seat::Person | Seat::Script => (rules::is_out_of_action(acting)
                && rules::followers(acting).next().is_none())
            .then_some(Command::End),
        }
    }

    fn must_be_idle(&self) -> Result<(), TableError> {
        self.open.as_ref().map_or(Ok(()), |_| Err(TableError::QuestionOpen))
    }

    fn run(&mut self, command: Command, tape: Vec<Given>) -> Result<&[Event], TableError> {
        let entry = self.record.entries().len();
        let mut gateway = Gateway::new(tape, entry, &mut self.queue, &mut self.generator, &self.seats);
        let mut events = Vec::new();
        let outcome = self.referee.play(&command, &mut gateway, &mut events);
        match (outcome, gateway.finish()) {
            (Err(Stop::Refused(refusal)), _) => Err(refusal.into()),
            (_, Err(bad_cue)) => {
                self.queue.discard_last_taken();
                self.cancel();
                Err(bad_cue)
            }
            (Err(Stop::Pending(needs)), Ok(tape)) => {
                Ok(&self.open.insert(Unfinished { command, tape, events, needs }).events)
            }
            (Ok(()), Ok(tape)) => {
                let command = command.print(self.referee.world());
                let sides = self.referee.world().side_names().map(|(_, side)| side);
                let bots = sides.filter(|&side| self.seats.of(side) == Seat::Bot).collect();
                self.record.push(Entry::Do(Deed {
                    command,
                    tape,
                    events,
                    generator: self.generator.clone(),
                    bots,
                }))?;
                Ok(self.record.deeds().next_back().map_or(&[], |deed| &deed.events))
            }
        }
    }

    /// Only events change a battle, so the opening and the events in force give any moment exactly.
    fn rewind(&mut self) {
        self.referee.restore(&self.record.opening.state, self.record.events());
        self.generator = self.record.generator();
        self.seats.forget_beyond(self.referee.world().names().count());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        command::{CreatureId, Purpose, SideId, Topic},
        trial::{Trial, assert_survives_saving, log_of},
    };

    #[test]
    fn undo_gives_the_same_dice_again_unless_new_ones_are_queued() {
        let trial = Trial::new("").hero("Ana A1", "holding = ['mace']").foe("Orc B1", "hp = 50");
        trial.run(
        "refuse undo; dice Ana attack 15; dice Ana damage 4; attack Ana Orc; undo; attack Ana Orc; expect Orc hp 46; refuse redo
         undo; dice Ana damage 1; attack Ana Orc; expect Orc hp 49",
    );
        let mut table = trial.table("attack Ana Orc; attack Ana Orc");
        let first = table.record().deeds().next_back().cloned();
        table.undo().unwrap();
        table.submit(Command::parse("attack Ana Orc", table.world()).unwrap()).unwrap();
        assert_eq!(table.record().deeds().next_back().cloned(), first);
    }

    #[test]
    fn an_open_question_takes_only_an_answer_or_a_cancel() {
        let mut table = Trial::new("").hero("Ana C1", "").foe("Orc D1", "").table("start");
        table.seats.set_all(Seat::Person);
        let (before, retreat) = (table.snapshot(), Command::parse("move Ana C2 A2", table.world()).unwrap());
        table.submit(retreat.clone()).unwrap();
        assert_eq!(table.submit(Command::End), Err(TableError::QuestionOpen));
        assert_eq!(table.undo(), Err(TableError::QuestionOpen));
        assert_eq!(table.answer(Answer::Creature(CreatureId::new(1))), Err(TableError::NotAnOption));
        table.cancel();
        assert_eq!(table.snapshot(), before);

        let so_far = table.submit(retreat).unwrap().len();
        let rest = table.answer(Answer::No).unwrap().len();
        assert_eq!(table.record().deeds().next_back().unwrap().events.len(), so_far + rest);
    }

    #[test]
    fn real_dice_are_asked_for_once_a_roll_and_marked_in_the_log() {
        let trial = Trial::new("").hero("Ana A1", "holding = ['mace']").foe("Orc B1", "hp = 50");
        let mut table = trial.table("give Orc prone");
        table.seats.set_real_dice(SideId::new(0).into(), true);
        table.submit(Command::parse("attack Ana Orc", table.world()).unwrap()).unwrap();
        assert_eq!(table.dice_wanted().unwrap().0.dice.to_string(), "2d20");
        assert!(matches!(table.enter_dice("3 21"), Err(TableError::Impossible(_))));
        table.enter_dice("3 15").unwrap();
        assert_eq!(table.dice_wanted().unwrap().0.purpose, Purpose::Damage);
        table.enter_dice("").unwrap();

        let log = log_of(&table);
        assert!(log.contains("d20 [typed 3, 15]") && log.matches("typed").count() == 1, "{log}");
        assert_survives_saving(&table);

        table.seats.set_real_dice(CreatureId::new(0).into(), false);
        table.submit(Command::parse("attack Ana Orc", table.world()).unwrap()).unwrap();
        assert!(!table.is_waiting());
    }

    #[test]
    fn a_habit_answers_for_a_person() {
        for (habit, is_asked, reacts) in
            [(Habit::Ask, true, false), (Habit::Always, false, true), (Habit::Never, false, false)]
        {
            let mut table = Trial::new("").hero("Ana C1", "").foe("Orc D1", "").table("start");
            table.seats.set_all(Seat::Person);
            table.seats.set_habit(CreatureId::new(1), Topic::OpportunityAttack, habit);
            let events = table.submit(Command::parse("move Ana A1", table.world()).unwrap()).unwrap();
            assert_eq!(events.iter().any(|event| matches!(event, Event::Attacked(_))), reacts, "{habit}");
            assert_eq!(table.question().is_some(), is_asked, "{habit}");
        }
    }

    #[test]
    fn a_resumed_fight_keeps_its_seats_and_its_dice() {
        let mut table = Trial::new("").hero("Ana A1", "").foe("Orc B1", "").table("attack Ana Orc");
        table.seats.set(SideId::new(1), Seat::Bot);
        table.submit(Command::Start(Vec::new())).unwrap();
        let mut resumed = Table::resume(table.record().clone());
        resumed.seats.fill_with_people();
        assert_eq!([0, 1].map(|side| resumed.seats.of(SideId::new(side))), [Seat::Person, Seat::Bot]);
        let attack = Command::parse("attack Ana Orc", table.world()).unwrap();
        assert_eq!(resumed.submit(attack.clone()), table.submit(attack));
    }

    #[test]
    fn a_face_that_the_die_lacks_is_an_error_and_changes_nothing() {
        let mut table = Trial::new("").hero("Ana A1", "holding = ['mace']").foe("Orc B1", "").table("start");
        let (before, attack) = (table.snapshot(), Command::parse("attack Ana Orc", table.world()).unwrap());
        table
            .queue
            .push(Cue::Face { roller: CreatureId::new(0).into(), purpose: Purpose::Attack, face: 21 }, 0);
        assert!(matches!(table.submit(attack.clone()), Err(TableError::BadCue(_))));
        assert_eq!(table.snapshot(), before);
        assert!(table.submit(attack).is_ok());
    }
}
