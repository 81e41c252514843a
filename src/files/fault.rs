//! A file's text, and errors that point into it.

use std::{
    fmt::Display,
    fs::File,
    io::Read,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use itertools::Itertools;
use miette::{Diagnostic, NamedSource, SourceSpan};

#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: Arc<str>,
}

/// What is wrong with a file, and where.
#[derive(Clone, Debug, Diagnostic, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Fault {
    /// `file:line`, or the file alone.
    pub place: String,
    pub cause: String,
    #[source_code]
    code: Option<Arc<NamedSource<Arc<str>>>>,
    #[label]
    span: Option<SourceSpan>,
}

impl Fault {
    /// About a file as a whole.
    pub fn new(path: &Path, cause: impl Display) -> Self {
        Self { place: path.display().to_string(), cause: cause.to_string(), code: None, span: None }
    }

    /// About a line that is too long to quote.
    pub fn on_line(path: &Path, line: usize, cause: impl Display) -> Self {
        Self { place: format!("{}:{line}", path.display()), ..Self::new(path, cause) }
    }
}

/// A file that another names must be an ordinary one: reading a terminal or a pipe might never end.
pub(super) fn ordinary(path: &Path) -> Result<&Path, Fault> {
    match path.exists() && !path.is_file() {
        true => Err(Fault::new(path, "this is a folder or a device, not a file")),
        false => Ok(path),
    }
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    let most = (Source::MOST_MEGABYTES << 20) as u64;
    File::open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .map_err(|error| Fault::new(path, format!("cannot be read: {error}")))?;
    check_size("a file", bytes.len(), Source::MOST_MEGABYTES).map_err(|cause| Fault::new(path, cause))?;
    Ok(bytes)
}

pub fn check_size(what: &str, bytes: usize, megabytes: usize) -> Result<(), String> {
    if bytes > megabytes << 20 { Err(format!("{what} is at most {megabytes} MB")) } else { Ok(()) }
}

pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

impl Source {
    pub const MOST_MEGABYTES: usize = 256;

    /// Whatever its line ends were, they become `\n`.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        let mut lines = text.trim_start_matches('\u{feff}').split("\r\n").flat_map(|part| part.split('\r'));
        Self { path: path.into(), text: lines.join("\n").into() }
    }

    pub fn read(path: &Path) -> Result<Self, Fault> {
        let bytes = read_bytes(path)?;
        let text = str::from_utf8(&bytes).map_err(|error| {
            let line = line_at(&bytes, error.valid_up_to());
            Fault::on_line(path, line, "this is not text in UTF-8; save the file with that encoding")
        })?;
        Ok(Self::new(path, text))
    }

    /// Maps and records are JSON; scenes and rule sets are TOML.
    pub fn is_json(&self) -> bool {
        self.text.trim_start().starts_with('{')
    }

    /// Whether it is JSON with a Universal VTT map's figures in it.
    pub fn is_a_map(&self) -> bool {
        self.is_json() && self.text.contains("\"map_size\"")
    }

    /// A file that this one names, with either kind of slash.
    pub fn sibling(&self, name: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(name.trim().replace('\\', "/"))
    }

    pub fn fault(&self, span: Range<usize>, cause: impl Display) -> Fault {
        let line = line_at(self.text.as_bytes(), span.start);
        let quotable = self.text.lines().skip(line.saturating_sub(2)).take(3).all(|line| line.len() <= 300);
        let first_line = self.text.get(span.clone()).and_then(|text| text.lines().next()).unwrap_or_default();
        Fault {
            code: quotable
                .then(|| Arc::new(NamedSource::new(self.path.display().to_string(), self.text.clone()))),
            span: quotable.then(|| (span.start, first_line.len()).into()),
            ..Fault::on_line(&self.path, line, cause)
        }
    }

    /// Each line of a TOML string that is not blank, and where it stands in the file.
    pub(super) fn lines_of<'a>(
        &'a self,
        string: &'a toml::Spanned<String>,
    ) -> impl Iterator<Item = toml::Spanned<&'a str>> {
        let Range { start: mut cursor, end } = string.span();
        string.get_ref().lines().map(str::trim).filter(|line| !line.is_empty()).map(move |line| {
            // A line with escapes in it is not found as written, and is taken to be the next one.
            let rest = self.text.get(cursor..end).unwrap_or_default();
            let near = &rest[..rest.floor_char_boundary(line.len() + 4096)];
            let (offset, length) =
                near.find(line).map_or((near.find('\n').map_or(0, |at| at + 1), 0), |at| (at, line.len()));
            cursor += offset + length;
            toml::Spanned::new(cursor - length..cursor, line)
        })
    }
}
