//! Writing a record as it grows, a line of JSON to an entry.

use std::{
    fmt::Display,
    fs::{self, File, TryLockError},
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::{Aside, Header, Record, Unfinished};
use crate::{
    files::{Fault, Source, Stamp, check_size},
    seats::Seats,
};

pub struct Journal {
    path: PathBuf,
    file: File,
    /// Of all that is safely in the file, in bytes.
    length: u64,
    /// What the file says so far.
    entries: usize,
    seats: Seats,
    unfinished: Option<Unfinished>,
}

impl Journal {
    /// Starts a file. It replaces an earlier record, but never a file of any other kind.
    pub fn create(path: &Path) -> Result<Self, Fault> {
        Stamp::Record.may_replace(path)?;
        let journal = Self::over(path, File::options().write(true).create(true).truncate(false).open(path))?;
        // Emptied only now that it is locked, since another copy may have been writing it.
        if path.is_file() {
            journal.file.set_len(0).map_err(|error| unwritable(path, error))?;
        }
        Ok(journal)
    }

    /// Starts a file that must not exist yet.
    pub fn create_new(path: &Path) -> Result<Self, Fault> {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        Self::over(path, folder.and_then(|()| File::create_new(path)))
    }

    /// Carries on at the end of the file that a whole record was read from.
    pub fn reopen(path: &Path, record: &Record) -> Result<Self, Fault> {
        let mut journal = Self::over(path, File::options().write(true).open(path))?;
        // The file may have lost its last line end, and a blank line does no harm.
        let end = journal
            .file
            .seek(SeekFrom::End(0))
            .and_then(|end| journal.file.write_all(b"\n").map(|()| end + 1));
        journal.note(record, end.map_err(|error| unwritable(path, error))?);
        Ok(journal)
    }

    fn over(path: &Path, file: io::Result<File>) -> Result<Self, Fault> {
        let file = file.map_err(|error| unwritable(path, error))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Fault::new(path, "another copy of Wargrid is writing this record"));
        }
        Ok(Self {
            path: path.to_owned(),
            file,
            length: 0,
            entries: 0,
            seats: Seats::default(),
            unfinished: None,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_behind(&self, record: &Record) -> bool {
        self.length == 0
            || (self.entries, &self.seats, &self.unfinished)
                != (record.entries().len(), &record.seats, &record.unfinished)
    }

    /// Appends whatever is not yet in the file, and waits for the disk. After a failure, a later
    /// call tries again.
    pub fn catch_up(&mut self, record: &Record) -> Result<(), Fault> {
        if !self.is_behind(record) {
            return Ok(());
        }
        let (text, file) = (self.news(record), &mut self.file);
        // What could not be read back is not saved.
        check_size("a record", self.length as usize + text.len(), Source::MOST_MEGABYTES)
            .map_err(|cause| unwritable(&self.path, cause))?;
        let written = (file.seek(SeekFrom::Start(self.length)))
            .and_then(|_| file.write_all(text.as_bytes()))
            .and_then(|()| file.sync_data());
        if let Err(error) = written {
            // If even this fails, the next attempt writes over the torn end.
            file.set_len(self.length).ok();
            return Err(unwritable(&self.path, error));
        }
        self.note(record, self.length + text.len() as u64);
        Ok(())
    }

    fn news(&self, record: &Record) -> String {
        let header =
            Header { wargrid: Stamp::Record, format: Stamp::Record.format(), opening: record.opening() };
        let entries = &record.entries()[self.entries..];
        let unfinished = self.unfinished.as_ref().filter(|_| entries.is_empty());
        itertools::chain!(
            (self.length == 0).then(|| line(&header)),
            entries.iter().map(line),
            (self.seats != record.seats).then(|| line(&Aside::Seats(record.seats.clone()))),
            (unfinished != record.unfinished.as_ref())
                .then(|| line(&Aside::Unfinished(record.unfinished.clone()))),
        )
        .collect()
    }

    fn note(&mut self, record: &Record, length: u64) {
        (self.length, self.entries) = (length, record.entries().len());
        (self.seats, self.unfinished) = (record.seats.clone(), record.unfinished.clone());
    }
}

/// All in ASCII, so that the file is still text wherever a crash may tear it.
fn line(value: &impl Serialize) -> String {
    let mut line = String::new();
    for letter in serde_json::to_string(value).expect("a record is plain data").chars() {
        match letter.is_ascii() {
            true => line.push(letter),
            false => {
                line.extend(letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")))
            }
        }
    }
    line + "\n"
}

fn unwritable(path: &Path, error: impl Display) -> Fault {
    Fault::new(path, format!("the record cannot be written: {error}"))
}
