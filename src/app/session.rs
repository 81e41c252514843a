//! The fight being played: turns what people ask for into commands at the table.

use bevy::prelude::*;

use super::{
    Screen, Step, autosave::Autosave, campaigns::Link, notice::Notice, redraw::Awake, settings::Settings,
    stage::Stage,
};
use crate::{
    battle::{Event, Lookup},
    command::{Answer, Cast, Command, Purpose},
    files::Scene,
    rules::{self, Referee},
    script::{Line, Order},
    seats::{Seat, Seats},
    table::{Table, TableError},
    view::{Audience, Reel},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Intent>();
    app.add_systems(Update, (carry_out_intents, play_on).chain().in_set(Step::Resolve).run_if(in_play));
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
    pub autosave: Autosave,
    pub campaign: Option<Link>,
    /// What is left of a click that takes several commands, last first.
    errand: Vec<Command>,
    /// Commands that would set off artifacts, held until someone agrees.
    pub risky: Option<Vec<Command>>,
    /// After an undo, the computer waits to be told to go on.
    pub paused: bool,
    /// The GM is resolving something by hand, and the computer waits for that too.
    pub gm_is_busy: bool,
}

#[derive(Message, Clone, Debug)]
pub(super) enum Intent {
    /// In order, for as long as each goes to plan.
    Play(Vec<Command>),
    /// Play the risky commands after all.
    Confirm,
    Answer(Answer),
    /// Real dice as they were typed, or nothing to have them rolled.
    Dice(Vec<String>),
    Cancel,
    Undo,
    Redo,
    /// From the command bar.
    Type(String),
    Seats(Seats),
    Resume,
}

impl From<Command> for Intent {
    fn from(command: Command) -> Self {
        Self::Play(vec![command])
    }
}

impl Session {
    pub fn new(table: Table, scene: Option<Scene>, autosave: Autosave) -> Self {
        Self {
            table,
            scene,
            autosave,
            campaign: None,
            errand: Vec::new(),
            risky: None,
            paused: false,
            gm_is_busy: false,
        }
    }

    pub fn begin(mut self, mut stage: Stage, world: &mut World) {
        if *self.table.seats() == Seats::default() {
            let usual = world.resource::<Settings>().seats_for(self.table.world());
            self.table.change_seats(|seats| *seats = usual).expect("no command is waiting for a script");
        }
        stage.speed = 1.0;
        stage.show_to(Audience::Gm);
        stage.cut_to(self.reel());
        world.insert_resource(stage);
        world.insert_resource(self);
        Screen::Play.enter(world);
    }

    pub fn reel(&self) -> Reel {
        Reel {
            unfinished: self.table.unfinished_events().to_vec(),
            ..Reel::whole(self.table.record().timeline())
        }
    }

    /// Whether it is for a person to give the next command.
    pub fn awaits_command(&self) -> bool {
        let world = self.table.world();
        let by_person =
            !world.fight().is_on() || rules::movers(world).any(|who| self.table.seats().of(who).is_person());
        by_person && !self.table.is_waiting() && self.risky.is_none() && self.errand.is_empty()
    }

    /// Whoever has the question, the roll or the turn.
    pub fn deciding_seat(&self) -> Option<&Seat> {
        self.table.deciding().map(|who| self.table.seats().of(self.table.world().creature(who)))
    }

    fn carry_out(&mut self, intent: Intent, stage: &mut Stage, notice: &mut Notice) -> Result<(), String> {
        let is_an_edit =
            matches!(&intent, Intent::Play(commands) if commands.iter().all(Command::is_an_edit));
        if let Some(unfinished) = self.table.unfinished().filter(|_| is_an_edit) {
            let (cast, line) = (self.table.world().names().count(), unfinished.print(self.table.world()));
            self.carry_out(Intent::Cancel, stage, notice)?;
            // The edit may have been for one of them.
            if self.table.world().names().count() < cast {
                return Err("the newcomers were taken back, and nothing else was changed".into());
            }
            let which = if stage.is_for_the_gm() { format!(" ({line})") } else { String::new() };
            notice.tell(format!("The unfinished command{which} was taken back first."));
        }
        let outcome = match intent {
            Intent::Play(commands) if self.sets_off_artifacts(&commands) => {
                self.risky = Some(commands);
                Ok(())
            }
            Intent::Play(commands) => self.start_errand(commands),
            Intent::Confirm => self.risky.take().map_or(Ok(()), |commands| self.start_errand(commands)),
            Intent::Answer(answer) => self.table.answer(answer).map(drop),
            Intent::Dice(texts) => self.table.enter_dice(&texts).map(drop),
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
                    Some(Line::Expect(_) | Line::Refuse(_)) if !stage.is_for_the_gm() => {
                        Err("only the GM may ask that".into())
                    }
                    Some(line) => line.run(&mut self.table, 0),
                    None => Ok(()),
                };
            }
            Intent::Seats(changed) => {
                self.paused = false;
                self.table.change_seats(|seats| *seats = changed)
            }
            Intent::Resume => {
                self.paused = false;
                Ok(())
            }
        };
        match outcome {
            // A queued die that did not fit has taken the command back.
            Err(TableError::BadCue(_)) => self.stop_here(stage),
            _ => stage.play(self.reel()),
        }
        outcome.map_err(|error| error.to_string())
    }

    fn sets_off_artifacts(&self, commands: &[Command]) -> bool {
        let mut spare = Referee::new(&self.table.snapshot());
        let deliberate = commands.iter().filter(|command| {
            matches!(command, Command::Act(..) | Command::Force(..) | Command::Edit(..) | Command::March(..))
        });
        let mut halts = deliberate
            .map_while(|command| spare.rehearse(command).ok())
            .filter_map(|rehearsal| rehearsal.halted_at);
        !self.table.is_waiting() && halts.next() == Some(Purpose::Blast)
    }

    fn start_errand(&mut self, mut commands: Vec<Command>) -> Result<(), TableError> {
        commands.reverse();
        let Some(first) = commands.pop() else { return Ok(()) };
        self.table.submit(first)?;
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
        let has_people = table.world().creatures().any(|who| table.seats().of(who).is_person());
        while has_people && table.automatic_command().is_some() && step(table).is_ok() {}
        self.stop_here(stage);
        Ok(())
    }

    fn stop_here(&mut self, stage: &mut Stage) {
        (self.errand, self.risky) = (Vec::new(), None);
        self.paused = self.table.automatic_command().is_some();
        stage.cut_to(self.reel());
    }

    /// The rest of an errand, if the last command went to plan; or else the computer's move.
    fn next_command(&mut self) -> Option<Command> {
        if self.table.is_waiting() || self.paused || self.gm_is_busy {
            return None;
        }
        let upset = |event: &Event| {
            matches!(
                event,
                Event::Displaced { .. } | Event::ConditionGained { .. } | Event::LifeChanged { .. }
            )
        };
        let as_planned =
            self.table.record().deeds().last().is_some_and(|deed| !deed.events.iter().any(upset));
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
    mut settings: ResMut<Settings>,
    mut awake: ResMut<Awake>,
) {
    for intent in intents.drain() {
        awake.stay();
        if matches!(intent, Intent::Type(_)) {
            *notice = default();
        }
        if let Intent::Seats(seats) = &intent {
            settings.remember_seats(session.table.world(), seats);
        }
        match session.carry_out(intent, &mut stage, &mut notice) {
            Err(reason) if stage.may_hear(&reason) => notice.refuse(reason),
            Err(_) => notice.refuse("that cannot be done"),
            Ok(()) => {}
        }
    }
}

fn play_on(mut session: ResMut<Session>, mut stage: ResMut<Stage>, mut notice: ResMut<Notice>) {
    if stage.is_still()
        && let Some(command) = session.next_command()
    {
        match session.table.submit(command) {
            Ok(_) => stage.play(session.reel()),
            Err(error) => {
                session.paused = true;
                notice.refuse(error);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trial::Trial;

    #[test]
    fn an_edit_during_a_question_takes_the_command_back_and_says_so() {
        let mut table = Trial::new("").hero("Ana C1", "").foe("Orc D1", "").table("start");
        table.seat_everyone(Seat::Gm);
        let mut session = Session::new(table, None, Autosave::default());
        let (mut stage, mut notice) = (Stage::new(Audience::Gm, session.reel()), Notice::default());
        for line in ["move Ana A1", "damage Orc 3"] {
            session.carry_out(Intent::Type(line.into()), &mut stage, &mut notice).unwrap();
        }
        let commands: Vec<_> = session.table.record().deeds().iter().map(|deed| &deed.command).collect();
        assert_eq!(commands, ["start", "damage Orc 3"]);
        assert_eq!(notice.text(), Some("The unfinished command (move Ana A1) was taken back first."));
    }
}
