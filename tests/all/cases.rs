//! The scenes in `tests/cases`, whose scripts say what the rules must do.

use std::{fs, path::PathBuf};

use crate::{files_in, outcome, wargrid};

pub fn cases() -> Vec<PathBuf> {
    files_in("tests/cases").into_iter().flat_map(files_in).collect()
}

#[test]
fn every_case_passes_and_its_record_verifies() {
    let record = tempfile::NamedTempFile::new().unwrap();
    for case in cases() {
        let run = outcome(wargrid().arg("run").arg(&case).arg("--json").arg("--record").arg(record.path()));
        assert_eq!(run.status, 0, "{}", run.err);
        let replay = outcome(wargrid().arg("replay").arg(record.path()).args(["--verify", "--json"]));
        assert_eq!((replay.status, replay.out), (0, run.out), "{}: {}", case.display(), replay.err);
    }
}

/// The line with its meaning turned round, if it is an expectation.
fn made_wrong(line: &str) -> Option<String> {
    if line.starts_with("refuse ") {
        return Some(line.replacen("refuse ", "", 1));
    }
    let (subject, rest) = line.strip_prefix("expect ")?.split_once(' ')?;
    Some(
        match (
            rest.strip_prefix("not "),
            rest.rsplit_once(' ').and_then(|(field, value)| Some((field, value.parse::<i32>().ok()?))),
        ) {
            (Some(rest), _) => format!("expect {subject} {rest}"),
            (None, Some((field, number))) => format!("expect {subject} {field} {}", number + 1),
            (None, None) => format!("expect {subject} not {rest}"),
        },
    )
}

#[test]
fn every_expectation_fails_on_its_own_line_when_made_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wrong.toml");
    for case in cases() {
        let text = fs::read_to_string(&case).unwrap();
        let lines: Vec<_> = text.lines().collect();
        let wrong_lines: Vec<_> =
            lines.iter().enumerate().filter_map(|(index, line)| Some((index, made_wrong(line)?))).collect();
        assert!(!wrong_lines.is_empty(), "{} expects nothing", case.display());
        for (index, wrong) in wrong_lines {
            fs::write(&path, [&lines[..index], &[wrong.as_str()], &lines[index + 1..]].concat().join("\n"))
                .unwrap();
            let run = outcome(wargrid().arg("run").arg(&path));
            assert_eq!(run.status, 1, "{}: {wrong}\n{}", case.display(), run.err);
            assert!(run.err.contains(&format!("wrong.toml:{}: ", index + 1)), "{}", run.err);
        }
    }
}
