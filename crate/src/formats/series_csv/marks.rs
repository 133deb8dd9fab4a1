//! Settles whether `9.000` is nine or nine thousand, and says so where the file leaves it open.

use super::fields::BLANKS;
use super::kind::Kind;
use super::survey::Survey;
use crate::base::options::Options;
use crate::base::{Log, Position, Result, Unit};
use crate::model::Guess;
use crate::parse::choices::{DECIMAL, MARKS};
use crate::parse::numbers::{self, Mark};

pub fn doubt(cell: &str, mark: Mark) -> String {
    let read = numbers::parse(cell, mark).map_or(0.0, |(number, _)| number);
    format!(
        "{cell:?} may have decimals or a thousands separator; it was read as {read}. --decimal changes that"
    )
}

pub struct Marks {
    /// By column.
    pub marks: Vec<Mark>,
    pub guess: Option<Guess>,
    pub note: Option<String>,
}

impl Marks {
    /// Each column's decimal mark: what its own cells show, or else the option, or else the other
    /// columns.
    pub fn of(survey: &Survey, options: &Options, log: &mut Log) -> Result<Self> {
        let cells = |column: usize| {
            survey.cells(column).filter(move |_| survey.kinds[column] == Kind::Number)
        };
        let shown: Vec<Option<Mark>> =
            (0..survey.names.len()).map(|column| cells(column).find_map(Mark::shown_by)).collect();
        let typed =
            options.choice(&DECIMAL, &MARKS)?.map(|index| [Mark::Point, Mark::Comma][index]);
        let first_that =
            |fits: &dyn Fn(&str) -> bool| (0..shown.len()).flat_map(cells).find(|cell| fits(cell));
        let (is_european, with_comma) =
            (survey.fields.separator() == b';', first_that(&|cell| cell.contains(',')));
        let unclear = with_comma.or(first_that(&|cell| is_european && cell.contains('.')));
        let usual = if is_european && with_comma.is_some() { Mark::Comma } else { Mark::Point };
        let known = typed.or(shown.iter().flatten().next().copied());
        let mark = known.unwrap_or(usual);
        // `0.250` shows that the writer gives three decimals. Spreadsheets write no tables that are
        // aligned by blanks.
        let writes_three = survey.fields.separator() == BLANKS
            || first_that(&|cell| Mark::shown_by(cell).is_some() && mark.decimals(cell).len() == 3)
                .is_some();

        let mut warning = unclear.filter(|_| known.is_none()).map(|cell| doubt(cell, mark));
        let (mut note, mut marks) = (None, Vec::new());
        for (column, shown) in shown.iter().enumerate() {
            let own = shown.unwrap_or(mark);
            let open = || cells(column).filter(|cell| own.may_group(cell));
            // A writer that gives `13.25` would have written `9`, had it meant nine.
            let has_fewer = cells(column).any(|cell| cell != "0" && own.decimals(cell).len() < 3);
            let padded = open().find(|cell| has_fewer && cell.ends_with('0'));
            marks.push(
                typed.filter(|_| padded.is_some() && Some(column) != survey.time).unwrap_or(own),
            );
            let unproven = open().next().filter(|_| shown.is_none() && !writes_three);
            if let Some(cell) = padded.or(unproven).filter(|_| typed.is_none()) {
                let is_whole = survey
                    .measure(column)
                    .is_some_and(|it| it.unit == Unit::Bytes && it.factor <= 1024.0);
                let is_likely = padded.is_some() || is_european || is_whole;
                (if is_likely { &mut warning } else { &mut note })
                    .get_or_insert_with(|| doubt(cell, own));
            }
        }
        let is_open = unclear.is_some() || typed.is_some() || warning.is_some() || note.is_some();
        let guess = is_open.then(|| Guess::of(&DECIMAL, MARKS[mark as usize].0, &MARKS));
        if let Some(warning) = warning {
            log.warn("decimal mark", Position::Trace, warning);
            note = None;
        }
        Ok(Self { marks, guess, note: note.map(|note| note + ".") })
    }
}
