//! Writing a record as it grows, a line of JSON to an entry.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::{FORMAT, Header, Kind, Record, is_record};
use crate::files::{Fault, Source};

pub struct Journal {
    path: PathBuf,
    file: File,
    /// The whole lines written so far, and their length in bytes.
    lines: usize,
    length: u64,
}

impl Journal {
    /// Starts a file. It replaces an earlier record, but never a file of any other kind.
    pub fn create(path: &Path) -> Result<Self, Fault> {
        let holds_something = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
        if holds_something && !Source::read(path).is_ok_and(|source| is_record(&source)) {
            return Err(Fault::new(
                path,
                "this file is not a record, so it is left as it is; choose another name",
            ));
        }
        let journal = Self::over(path, File::options().write(true).create(true).truncate(false).open(path))?;
        if holds_something {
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
        Ok(Self {
            lines: 1 + record.entries().len(),
            length: end.map_err(|error| unwritable(path, error))?,
            ..journal
        })
    }

    fn over(path: &Path, file: io::Result<File>) -> Result<Self, Fault> {
        let file = file.map_err(|error| unwritable(path, error))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Fault::new(path, "another copy of Wargrid is writing this record"));
        }
        Ok(Self { path: path.to_owned(), file, lines: 0, length: 0 })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Appends whatever is not yet in the file. After a failure, a later call tries again.
    pub fn catch_up(&mut self, record: &Record) -> Result<(), Fault> {
        if self.lines == 0 {
            self.append(&Header { wargrid: Kind::Record, format: FORMAT, opening: &record.opening })?;
        }
        record.entries()[self.lines - 1..].iter().try_for_each(|entry| self.append(entry))
    }

    fn append(&mut self, value: &impl Serialize) -> Result<(), Fault> {
        let mut line = serde_json::to_vec(value).expect("a record is plain data");
        line.push(b'\n');
        // Seeking first writes over the torn end of a failed attempt.
        let written = self.file.seek(SeekFrom::Start(self.length)).and_then(|_| self.file.write_all(&line));
        written.map_err(|error| unwritable(&self.path, error))?;
        self.lines += 1;
        self.length += line.len() as u64;
        Ok(())
    }
}

fn unwritable(path: &Path, error: io::Error) -> Fault {
    Fault::new(path, format!("the record cannot be written: {error}"))
}
