//! A short way to write a rule's test as a scene and a script.

use itertools::Itertools;

use crate::{
    battle::Lookup,
    files::{Scene, Source},
    log::Log,
    record::{Journal, Record},
    script::Script,
    table::Table,
};

#[derive(Clone)]
pub struct Trial {
    rules: String,
    pub map: String,
    entries: Vec<String>,
}

impl Trial {
    /// Open ground, 20 squares a side. `switches` are TOML keys laid over `srd5`.
    pub fn new(switches: &str) -> Self {
        let base = if switches.contains("extends") { "" } else { "extends = 'srd5'" };
        let rules = [base, switches].iter().filter(|keys| !keys.is_empty()).join(", ");
        Self { rules: format!("{{ {rules} }}"), map: "map.size = [20, 20]".into(), entries: Vec::new() }
    }

    /// Rows are separated by spaces.
    pub fn rows(self, rows: &str) -> Self {
        Self { map: format!("map.rows = '''\n{}'''", rows.replace(' ', "\n")), ..self }
    }

    /// `who` is a name and a square. Turns come in the order of adding, and `;` separates keys.
    pub fn hero(self, who: &str, keys: &str) -> Self {
        self.creature("hero", who, keys)
    }

    pub fn foe(self, who: &str, keys: &str) -> Self {
        self.creature("creature", who, keys)
    }

    pub fn item(self, name: &str, keys: &str) -> Self {
        self.entry("item", &format!("name = '{name}'; {keys}"))
    }

    fn creature(self, table: &str, who: &str, keys: &str) -> Self {
        let (name, at) = who.split_once(' ').unwrap();
        let count = if keys.contains("# rolls") {
            String::new()
        } else {
            format!("initiative = {}", 90 - self.entries.len())
        };
        self.entry(table, &format!("name = '{name}'; at = '{at}'; {count}; {keys}"))
    }

    fn entry(self, table: &str, keys: &str) -> Self {
        self.table_of_keys(&format!("[[{table}]]; {keys}"))
    }

    pub fn table_of_keys(mut self, toml: &str) -> Self {
        self.entries.push(toml.replace(';', "\n"));
        self
    }

    pub fn table(&self, script: &str) -> Table {
        let Self { rules, map, entries } = self;
        let text = format!(
            "seed = 1\nrules = {rules}\n{map}\nscript = '''\n{}\n'''\n{}",
            script.replace(';', "\n"),
            entries.join("\n")
        );
        let scene = Scene::read(Source::new("trial.toml", &text)).unwrap_or_else(|fault| panic!("{fault}"));
        let mut table = Table::set(&scene, None);
        if let Err(fault) = Script::parse(&scene, table.world()).and_then(|script| script.run(&mut table)) {
            let line: usize = fault.place.rsplit(':').next().unwrap().parse().unwrap();
            panic!("{}: {}\n{}", text.lines().nth(line - 1).unwrap().trim(), fault.cause, log_of(&table));
        }
        table
    }

    /// Runs a script, whose lines `;` also separates, and returns its log. Every trial is made to
    /// survive saving, playback, verification, undo and redo.
    pub fn run(&self, script: &str) -> String {
        let mut table = self.table(script);
        let end = table.snapshot();

        assert_survives_saving(&table);

        let steps = table.record().deeds().len();
        (0..steps).for_each(|_| table.undo().unwrap());
        assert_eq!(table.snapshot(), table.record().opening().state);
        assert!(!table.world().fight().is_on());
        (0..steps).for_each(|_| table.redo().unwrap());
        assert_eq!(table.snapshot(), end);
        log_of(&table)
    }

    /// Runs a script whose log must hold each of these lines.
    pub fn logs(&self, script: &str, lines: &[&str]) {
        let log = self.run(script);
        for line in lines {
            assert!(log.contains(line), "no \"{line}\" in:\n{log}");
        }
    }
}

pub fn saved_and_read(record: &Record) -> Record {
    let file = tempfile::NamedTempFile::new().unwrap();
    Journal::create(file.path()).unwrap().catch_up(record).unwrap();
    let (saved, damage) = Record::read(&Source::read(file.path()).unwrap()).unwrap();
    assert!(damage.is_none(), "{damage:?}");
    saved
}

pub fn assert_survives_saving(table: &Table) {
    let saved = saved_and_read(table.record());
    assert_eq!(&saved, table.record());
    assert_eq!(saved.timeline().play_back().snapshot(), table.snapshot());
    saved.verify().unwrap();
}

pub fn log_of(table: &Table) -> String {
    let mut log = Log::default();
    for deed in table.record().deeds() {
        deed.events.iter().for_each(|event| log.add(table.world(), event));
        log.seal();
    }
    log.to_string()
}
