//! Reading a record back, as far as it is whole.

use serde::{
    Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

use super::{Aside, Entry, Header, Opening, Record};
use crate::{
    battle::{Event, ItemId, Snapshot},
    command::{CreatureId, SideId},
    files::{Fault, Source, Stamp},
    grid::MapId,
};

pub fn is_record(source: &Source) -> bool {
    Stamp::Record.is_on(source)
}

impl Record {
    /// Every entry up to the first damaged line, and what is wrong with that line.
    pub fn read(source: &Source) -> Result<(Self, Option<Fault>), Fault> {
        let mut lines = (1..).zip(source.text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let (first, header) = lines
            .next()
            .filter(|_| is_record(source))
            .ok_or_else(|| Fault::new(&source.path, "this is not a Wargrid record"))?;
        Stamp::Record.check_format(source)?;
        let opening = read_opening(header).map_err(|cause| Fault::on_line(&source.path, first, cause))?;
        let (mut census, mut record) = (Census::of(&opening.state), Self::new(opening.into()));
        let damage = lines.find_map(|(number, line)| {
            let cause = record.read_line(line, &mut census).err()?;
            let fault = match source.text.ends_with(line) && parse::<IgnoredAny>(line).is_err() {
                true => "the last line was cut short, as by a crash or a full disk".into(),
                false => format!("this line is damaged: {cause}"),
            };
            Some(Fault::on_line(&source.path, number, format!("{fault}; all before it is whole")))
        });
        Ok((record, damage))
    }

    fn read_line(&mut self, line: &str, census: &mut Census) -> Result<(), String> {
        match parse(line) {
            Ok(Aside::Seats(seats)) => self.seats = seats,
            Ok(Aside::Unfinished(unfinished)) => self.unfinished = unfinished,
            Err(_) => _ = self.push(census.admit(parse(line)?)?).map_err(|error| error.to_string())?,
        }
        Ok(())
    }
}

fn read_opening(line: &str) -> Result<Opening, String> {
    let damaged = |error| format!("the record's opening is damaged: {error}");
    let Header::<Opening> { opening, .. } = parse(line).map_err(damaged)?;
    let state = &opening.state;
    check_ids(state, &Census::of(state).now()).map_err(damaged)?;
    let in_order =
        state.creatures.iter().enumerate().all(|(index, creature)| creature.identity.id.index() == index)
            && state.items.iter().enumerate().all(|(index, item)| item.make.id.index() == index);
    if !in_order || state.world.boards.is_empty() {
        return Err(damaged("its lists do not fit together".into()));
    }
    Ok(opening)
}

fn parse<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    // The position that serde adds counts from this line alone, and would mislead.
    serde_json::from_str(line).map_err(|error| error.to_string().replace(" at line 1 column", " at column"))
}

/// How many of each kind of thing the battle has, as entries add to it and are undone.
struct Census {
    /// At the opening, and after each deed that is done or undone.
    history: Vec<Counts>,
    done: usize,
}

type Counts = [(&'static str, usize); 4];

impl Census {
    fn of(state: &Snapshot) -> Self {
        let counts = [
            (CreatureId::KIND, state.creatures.len()),
            (ItemId::KIND, state.items.len()),
            (SideId::KIND, state.world.sides.len()),
            (MapId::KIND, state.world.boards.len()),
        ];
        Self { history: vec![counts], done: 0 }
    }

    fn now(&self) -> Counts {
        self.history[self.done]
    }

    fn admit(&mut self, entry: Entry) -> Result<Entry, String> {
        match &entry {
            Entry::Undo {} => self.done = self.done.saturating_sub(1),
            Entry::Redo {} => self.done = (self.done + 1).min(self.history.len() - 1),
            Entry::Do(deed) => {
                let counts = after_arrivals(self.now(), &deed.events)?;
                check_ids(deed, &counts)?;
                self.done += 1;
                self.history.splice(self.done.., [counts]);
            }
        }
        Ok(entry)
    }
}

fn after_arrivals(mut counts: Counts, events: &[Event]) -> Result<Counts, String> {
    let last_arrival = events.iter().rposition(|event| event.adds_to_the_cast());
    for event in &events[..last_arrival.map_or(0, |place| place + 1)] {
        let [(_, creatures), (_, gear), (_, sides), _] = &mut counts;
        match event {
            Event::SideJoined { .. } => *sides += 1,
            Event::ItemMade(item) => {
                (item.make.id.index() == *gear).then(|| *gear += 1).ok_or("a new item is out of order")?
            }
            Event::Arrived { state, items } => {
                let is_next = state.identity.id.index() == *creatures
                    && items.iter().zip(*gear..).all(|(item, index)| item.make.id.index() == index);
                (*creatures, *gear) = (*creatures + 1, *gear + items.len());
                is_next.then_some(()).ok_or("an arrival is out of order")?;
            }
            _ => {}
        }
        // Nothing may speak of one that is still to come.
        check_ids(event, &counts)?;
    }
    Ok(counts)
}

/// Playback trusts its ids, so each must name something that the battle has. They are looked for in
/// the text that would be written, since a file has other ways to spell them.
fn check_ids(value: &impl Serialize, counts: &Counts) -> Result<(), String> {
    let text = serde_json::to_string(value).expect("a record is plain data");
    counts.iter().try_for_each(|&(kind, count)| {
        let opening = format!("{{\"{kind}\":");
        let mut ids = text.split(&opening).filter_map(|rest| rest.split_once('}')?.0.parse::<usize>().ok());
        ids.find(|&index| index >= count).map_or(Ok(()), |index| Err(format!("there is no {kind} {index}")))
    })
}
