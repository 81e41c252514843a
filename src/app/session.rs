//! The fight being played: turns what people ask for into commands at the table, and saves each.

use bevy::prelude::*;

use super::{Screen, Step, documents, notice::Notice, redraw::Awake, stage::Stage};
use crate::{
    battle::{Event, Lookup},
    command::{Answer, Cast, Command, Purpose, Roller, SideId},
    files::Scene,
    record::Journal,
    rules::{self, Referee},
    script::{Line, Order},
    table::{Seat, Table, TableError},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Intent>();
    app.add_systems(Update, (carry_out_intents, play_on, save).chain().in_set(Step::Resolve).run_if(in_play));
    app.add_systems(OnEnter(Screen::Start), |mut commands: Commands| commands.remove_resource::<Session>());
}

/// A run condition: the fight in hand is on screen, and not its replay.
pub(super) fn in_play(screen: Res<State<Screen>>, session: Option<Res<Session>>) -> bool {
    *screen == Screen::Play && session.is_some()
}

#[derive(Resource)]
pub(super) struct Session {
    pub table: Table,
    /// What it was set up from, unless that was a record.
    pub scene: Option<Scene>,
    /// Made at the first command, so that merely looking at a scene leaves no file.
    journal: Option<Journal>,
    /// The record's length when saving was last tried.
    saved: usize,
    /// What is left of a click that takes several commands, last first.
    errand: Vec<Command>,
    /// Commands that would set off artifacts, held until someone agrees.
    pub risky: Option<Vec<Command>>,
    /// After an undo, the computer waits to be told to go on.
    pub paused: bool,
    /// The GM is resolving something by hand, and the computer waits for that too.
    pub gm_is_busy: bool,
    /// Commands that are each to be played, whatever came of the last. The next is last.
    chores: Vec<Command>,
}

#[derive(Message, Clone, Debug)]
pub(super) enum Intent {
    /// In order, for as long as each goes to plan.
    Play(Vec<Command>),
    /// In order, whatever comes of each.
    PlayAll(Vec<Command>),
    /// Play the risky commands after all.
    Confirm,
    Answer(Answer),
    /// Real dice as they were typed, or nothing to have them rolled.
    Dice(String),
    Cancel,
    Undo,
    Redo,
    /// From the command bar.
    Type(String),
    Seat(SideId, Seat),
    RealDice(Roller, bool),
    Resume,
}

impl From<Command> for Intent {
    fn from(command: Command) -> Self {
        Self::Play(vec![command])
    }
}

impl Session {
    pub fn new(mut table: Table, scene: Option<Scene>, journal: Option<Journal>) -> Self {
        table.seats.fill_with_people();
        Self {
            saved: table.record().entries().len(),
            table,
            scene,
            journal,
            errand: Vec::new(),
            risky: None,
            paused: false,
            gm_is_busy: false,
            chores: Vec::new(),
        }
    }

    pub fn begin(self, world: &mut World) {
        world.insert_resource(Stage::new(self.table.record(), self.events()));
        world.insert_resource(self);
        Screen::Play.enter(world);
    }

    /// Whether it is for a person to give the next command.
    pub fn awaits_command(&self) -> bool {
        let by_person = self
            .table
            .world()
            .acting()
            .is_none_or(|acting| self.table.seats.of(acting.side()) == Seat::Person);
        by_person && !self.table.is_waiting() && self.risky.is_none() && self.errand.is_empty()
    }

    pub fn record_path(&self) -> Option<&std::path::Path> {
        self.journal.as_ref().map(Journal::path)
    }

    fn events(&self) -> impl Iterator<Item = &Event> {
        self.table.record().events().chain(self.table.unfinished_events())
    }

    fn carry_out(&mut self, intent: Intent, stage: &mut Stage, notice: &mut Notice) -> Result<(), String> {
        let is_an_edit = matches!(&intent, Intent::Play(commands) if matches!(commands[..], [Command::Edit(..) | Command::Add(_) | Command::Light(..)]));
        if is_an_edit && self.table.is_waiting() {
            let cast = self.table.world().names().count();
            self.carry_out(Intent::Cancel, stage, notice)?;
            // The edit may have been for one of them.
            if self.table.world().names().count() < cast {
                return Err("the newcomers were taken back, and nothing else was changed".into());
            }
            notice.tell("The unfinished command was taken back first.");
        }
        let outcome = match intent {
            Intent::Play(commands) if self.sets_off_artifacts(&commands) => {
                self.risky = Some(commands);
                Ok(())
            }
            Intent::Play(commands) => self.start_errand(commands, stage),
            Intent::PlayAll(mut commands) => {
                commands.reverse();
                self.chores = commands;
                Ok(())
            }
            Intent::Confirm => {
                self.risky.take().map_or(Ok(()), |commands| self.start_errand(commands, stage))
            }
            Intent::Answer(answer) => self.table.answer(answer).map(|events| stage.play(events)),
            Intent::Dice(text) => self.table.enter_dice(&text).map(|events| stage.play(events)),
            Intent::RealDice(roller, real) => {
                self.table.seats.set_real_dice(roller, real);
                Ok(())
            }
            Intent::Undo if !self.table.is_waiting() && self.risky.is_none() => {
                self.travel(Table::undo, stage)
            }
            Intent::Cancel | Intent::Undo => {
                self.table.cancel();
                self.stop_here(stage);
                Ok(())
            }
            Intent::Redo => self.travel(Table::redo, stage),
            Intent::Type(text) => {
                return match Line::parse(&text, self.table.world()).map_err(|error| error.to_string())? {
                    Some(Line::Do(Order::Command(command))) => self.carry_out(command.into(), stage, notice),
                    Some(Line::Do(Order::Undo)) => self.carry_out(Intent::Undo, stage, notice),
                    Some(Line::Do(Order::Redo)) => self.carry_out(Intent::Redo, stage, notice),
                    Some(line) => line.run(&mut self.table, 0),
                    None => Ok(()),
                };
            }
            Intent::Seat(side, seat) => {
                self.table.seats.set(side, seat);
                self.paused = false;
                Ok(())
            }
            Intent::Resume => {
                self.paused = false;
                Ok(())
            }
        };
        outcome.map_err(|error| error.to_string())
    }

    fn sets_off_artifacts(&self, commands: &[Command]) -> bool {
        let mut spare = Referee::new(&self.table.snapshot());
        let deliberate = commands
            .iter()
            .filter(|command| matches!(command, Command::Act(..) | Command::Force(..) | Command::Edit(..)));
        let mut halts = deliberate
            .map_while(|command| spare.rehearse(command).ok())
            .filter_map(|rehearsal| rehearsal.halted_at);
        !self.table.is_waiting() && halts.next() == Some(Purpose::Blast)
    }

    fn start_errand(&mut self, mut commands: Vec<Command>, stage: &mut Stage) -> Result<(), TableError> {
        commands.reverse();
        let Some(first) = commands.pop() else { return Ok(()) };
        stage.play(self.table.submit(first)?);
        (self.errand, self.risky, self.paused) = (commands, None, false);
        Ok(())
    }

    /// Goes back or forward, past whatever the computer did, to a person's decision.
    fn travel(
        &mut self,
        step: fn(&mut Table) -> Result<(), TableError>,
        stage: &mut Stage,
    ) -> Result<(), TableError> {
        step(&mut self.table)?;
        let table = &mut self.table;
        let has_people = table.world().side_names().any(|(_, side)| table.seats.of(side) == Seat::Person);
        while has_people && table.automatic_command().is_some() && step(table).is_ok() {}
        self.stop_here(stage);
        Ok(())
    }

    fn stop_here(&mut self, stage: &mut Stage) {
        (self.errand, self.chores, self.risky) = (Vec::new(), Vec::new(), None);
        self.paused = self.table.automatic_command().is_some();
        stage.cut_to(self.table.record(), self.events());
    }

    /// The rest of an errand, if the last command went to plan; or else the computer's move.
    fn next_command(&mut self) -> Option<Command> {
        if self.table.is_waiting() {
            return None;
        }
        if self.paused || self.gm_is_busy || !self.chores.is_empty() {
            return self.chores.pop();
        }
        let upset = |event: &Event| {
            matches!(
                event,
                Event::Displaced { .. } | Event::ConditionGained { .. } | Event::LifeChanged { .. }
            )
        };
        let as_planned =
            self.table.record().deeds().next_back().is_some_and(|deed| !deed.events.iter().any(upset));
        self.errand.pop().filter(|next| as_planned && rules::check(self.table.world(), next).is_ok()).or_else(
            || {
                self.errand.clear();
                self.table.automatic_command()
            },
        )
    }
}

fn carry_out_intents(
    mut intents: ResMut<Messages<Intent>>,
    mut session: ResMut<Session>,
    mut stage: ResMut<Stage>,
    mut notice: ResMut<Notice>,
    mut awake: ResMut<Awake>,
) {
    for intent in intents.drain() {
        awake.stay();
        if let Err(reason) = session.carry_out(intent, &mut stage, &mut notice) {
            notice.refuse(reason);
        }
    }
}

fn play_on(mut session: ResMut<Session>, mut stage: ResMut<Stage>, mut notice: ResMut<Notice>) {
    if stage.is_still()
        && let Some(command) = session.next_command()
    {
        match session.table.submit(command) {
            Ok(events) => stage.play(events),
            Err(error) => {
                session.paused = true;
                notice.refuse(error);
            }
        }
    }
}

/// Runs before the stage does, so a command is on disk before it is shown.
fn save(mut session: ResMut<Session>, mut notice: ResMut<Notice>) {
    let Session { table, journal, saved, .. } = &mut *session;
    let record = table.record();
    if std::mem::replace(saved, record.entries().len()) == record.entries().len() {
        return;
    }
    let opened = journal.take().map_or_else(|| documents::new_journal(record), Ok);
    if let Err(fault) = opened.and_then(|opened| journal.insert(opened).catch_up(record)) {
        notice.warn(format!("{fault}. Play goes on, and saving is tried again after each command."));
    }
}
