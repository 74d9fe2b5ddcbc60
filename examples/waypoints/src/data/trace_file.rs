//! The trace CSV: one row for each player and step.

use std::{
    collections::BTreeMap,
    fmt::{self, Display},
    sync::Arc,
};

use csv::StringRecord;

use super::{Cell, Map, Row, Trace};
use crate::FileError;

const COLUMNS: [&str; 6] = ["player", "step", "x", "y", "goal_x", "goal_y"];
const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many lines of titles and notes may stand above the header.
const HEADER_SEARCH_LINES: usize = 100;

/// Players sort by number, then by name, so the order of the rows changes no result.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Player {
    Number(i64),
    Name(String),
}

impl Player {
    /// Another spelling of a name or number must not split a player in two.
    fn new(text: &str) -> Self {
        let number = text.parse().ok().or_else(|| whole_number(text).map(i64::from));
        number.map_or_else(|| Self::Name(text.to_lowercase()), Self::Number)
    }
}

impl Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "player {number}"),
            Self::Name(name) => write!(f, "player {name:?}"),
        }
    }
}

struct Entry {
    step: i64,
    /// Where the row starts in the text.
    offset: usize,
    row: Row,
}

struct Header {
    offset: usize,
    separator: u8,
    names: Vec<String>,
}

/// The rows of a trace file, read but not yet checked against a map.
pub(super) struct TraceFile<'a> {
    name: &'a str,
    text: &'a str,
    players: BTreeMap<Player, Vec<Entry>>,
}

impl<'a> TraceFile<'a> {
    pub(super) fn parse(text: &'a str, name: &'a str) -> Result<Self, FileError> {
        let mut file = Self { name, text, players: BTreeMap::new() };
        let header = file.find_header()?;
        let places = header.places().map_err(|cause| file.fault(header.offset, cause))?;
        for record in records(&text[header.offset..], header.separator) {
            let record = record.map_err(|error| FileError::new(name, error))?;
            let offset = header.offset + record.position().map_or(0, |at| at.byte() as usize);
            // Files joined end to end repeat their header.
            if record.iter().all(str::is_empty) || header.is(&record) {
                continue;
            }
            let (player, step, row) =
                read_row(&record, places, header.names.len()).map_err(|cause| file.fault(offset, cause))?;
            file.players.entry(player).or_default().push(Entry { step, offset, row });
        }
        if file.players.is_empty() {
            return Err(file.fault(header.offset, "no rows follow the header"));
        }
        file.players.values_mut().for_each(|entries| entries.sort_by_key(|entry| entry.step));
        Ok(file)
    }

    pub(super) fn traces(&self, map: &Arc<Map>) -> Result<Vec<Trace>, FileError> {
        let trace = |(player, entries): (&Player, &Vec<Entry>)| {
            let fault = |entry: &Entry, cause: &dyn Display| {
                self.fault(entry.offset, format_args!("{player}: {cause}"))
            };
            if let [only] = &entries[..] {
                return Err(fault(only, &"one row is not a walk; correct the name or remove the row"));
            }
            for (before, entry) in entries.iter().zip(&entries[1..]) {
                if entry.step != before.step + 1 {
                    let (before, step) = (before.step, entry.step);
                    let cause = format!("step {step} follows step {before}; each step needs exactly one row");
                    return Err(fault(entry, &cause));
                }
            }
            Trace::new(map, entries.iter().map(|entry| entry.row).collect())
                .map_err(|error| fault(&entries[error.index], &error))
        };
        self.players.iter().map(trace).collect()
    }

    /// The line and separator that give the most of the expected columns.
    fn find_header(&self) -> Result<Header, FileError> {
        let (mut best, mut most, mut offset) = (None, 1, 0);
        for line in self.text.split_inclusive('\n').take(HEADER_SEARCH_LINES) {
            for separator in SEPARATORS {
                let record = records(line, separator).flatten().next().unwrap_or_default();
                let names: Vec<_> = record.iter().map(column_name).collect();
                let found = COLUMNS.iter().filter(|column| names.contains(&column_name(column))).count();
                if found > most {
                    (best, most) = (Some(Header { offset, separator, names }), found);
                }
            }
            if most == COLUMNS.len() {
                break;
            }
            offset += line.len();
        }
        best.ok_or_else(|| {
            let cause = if self.text.trim().is_empty() { "the file is empty" } else { "no header" };
            FileError::at_row(self.name, 1, format_args!("{cause}; expected {}", COLUMNS.join(",")))
        })
    }

    /// Rows are numbered as an editor numbers lines.
    fn fault(&self, offset: usize, cause: impl Display) -> FileError {
        let (before, after) = self.text.as_bytes().split_at(offset);
        // The CSV reader places a record before the blank lines that it skipped.
        let blank = after.iter().take_while(|&&byte| byte == b'\n').count();
        let row = 1 + blank + before.iter().filter(|&&byte| byte == b'\n').count();
        FileError::at_row(self.name, row, cause)
    }
}

impl Header {
    /// Where each of [`COLUMNS`] stands.
    fn places(&self) -> Result<[usize; 6], String> {
        let mut places = [0; 6];
        for (place, column) in places.iter_mut().zip(COLUMNS) {
            let wanted = column_name(column);
            let mut found = (0..self.names.len()).filter(|&index| self.names[index] == wanted);
            *place = match (found.next(), found.next()) {
                (Some(index), None) => index,
                (None, _) => {
                    return Err(format!("no column `{column}`; expected {}", COLUMNS.join(",")));
                }
                _ => return Err(format!("two columns are called `{column}`")),
            };
        }
        Ok(places)
    }

    fn is(&self, record: &StringRecord) -> bool {
        record.iter().map(column_name).eq(self.names.iter().map(String::as_str))
    }
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .delimiter(separator)
        .from_reader(text.as_bytes())
        .into_records()
}

/// `Goal X`, `goal-x` and `goal_x` are one name.
fn column_name(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn read_row(record: &StringRecord, places: [usize; 6], columns: usize) -> Result<(Player, i64, Row), String> {
    if record.iter().skip(columns).any(|field| !field.is_empty()) {
        return Err(format!("{} fields, but the header has {columns}", record.len()));
    }
    let field = |column: usize| {
        let text = record.get(places[column]).filter(|text| !text.is_empty());
        text.ok_or_else(|| format!("`{}` is empty", COLUMNS[column]))
    };
    let number = |column: usize| {
        let text = field(column)?;
        whole_number(text).ok_or_else(|| {
            format!(
                "`{}` is {text:.40?}; expected a whole number of up to 9 digits, such as 12",
                COLUMNS[column]
            )
        })
    };
    let player = field(0)?;
    let step = number(1)?;
    let row = Row { cell: Cell::new(number(2)?, number(3)?), goal: Cell::new(number(4)?, number(5)?) };
    Ok((Player::new(player), step.into(), row))
}

/// Takes `12.0`, `12,00` and `1.2E+01` as spreadsheets write them, but not `1.000`, which may be a thousand.
fn whole_number(text: &str) -> Option<i32> {
    let ambiguous = text
        .split_once(['.', ','])
        .is_some_and(|(_, digits)| digits.len() == 3 && digits.bytes().all(|digit| digit.is_ascii_digit()));
    let number: f64 = text.replace(',', ".").parse().ok()?;
    (!ambiguous && f64::from(number as i32) == number).then_some(number as i32)
}
