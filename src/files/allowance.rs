//! A cap on all of a scene's content together. A few lines can name one large thing many times, and
//! a record holds it once for each.

use std::io;

use serde::Serialize;

#[derive(Default)]
pub(super) struct Allowance {
    spent: usize,
}

impl Allowance {
    const MEGABYTES: usize = 64;

    pub fn spend_on(&mut self, content: &impl Serialize) -> Result<(), String> {
        serde_json::to_writer(self, content).map_err(|_| {
            format!("a scene's creatures, items, spells and traits are at most {} MB in all", Self::MEGABYTES)
        })
    }
}

impl io::Write for Allowance {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.spent += bytes.len();
        if self.spent > Self::MEGABYTES << 20 {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            Ok(bytes.len())
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
