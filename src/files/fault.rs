//! A file's text, and errors that point into it.

use std::{
    fmt::Display,
    fs::File,
    io::Read,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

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

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Fault> {
    const LARGEST: u64 = 256 << 20;
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes)) {
        Ok(size) if size as u64 > LARGEST => {
            Err(Fault::new(path, format!("a file is at most {} MB", LARGEST >> 20)))
        }
        Ok(_) => Ok(bytes),
        Err(error) => Err(Fault::new(path, format!("cannot be read: {error}"))),
    }
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        Self { path: path.into(), text: text.trim_start_matches('\u{feff}').into() }
    }

    pub fn read(path: &Path) -> Result<Self, Fault> {
        let text = String::from_utf8(read_bytes(path)?)
            .map_err(|_| Fault::new(path, "cannot be read: it is not text in UTF-8"))?;
        Ok(Self::new(path, &text))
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
        let line = 1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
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
