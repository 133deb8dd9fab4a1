//! Why an input or a request was turned down.

use super::Position;
use serde::Serialize;
use std::fmt::{self, Display};

/// Why an input or a request was turned down. It displays as words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(Box<Details>);

pub(crate) type Result<T> = std::result::Result<T, Refusal>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub(crate) enum ErrorKind {
    /// The file is of no format that is read.
    Unrecognised,
    /// Its format is known, but its content is damaged or cannot be used.
    Content,
    /// It is past a limit that docs/limits.md states.
    Limit,
    /// A flag or option is wrong.
    Usage,
    /// The system could not read or write.
    Io,
    /// A fault of ours.
    Internal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    position: Position,
    cause: String,
    remedy: Option<String>,
}

impl Refusal {
    /// For a file's content, which is what most refusals are about.
    pub(crate) fn new(cause: impl Display) -> Self {
        Self::of(ErrorKind::Content, cause)
    }

    /// `cause` is a clause that can follow a file's name and a colon.
    pub(crate) fn of(kind: ErrorKind, cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self(Box::new(Details { kind, position: Position::Trace, cause, remedy: None }))
    }

    pub(crate) fn internal(cause: impl Display) -> Self {
        Self::of(ErrorKind::Internal, format_args!("Highwater failed: {cause}"))
            .with_remedy("This is a fault in Highwater, not in your file. Please report it")
    }

    pub(crate) fn of_panic(panic: &std::panic::PanicHookInfo<'_>) -> Self {
        let payload = panic.payload();
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        let place = panic.location().map(|at| format!(", at {}:{}", at.file(), at.line()));
        Self::internal(format_args!("{message}{}", place.unwrap_or_default()))
    }

    /// What to do next: a sentence without its full stop.
    pub(crate) fn with_remedy(mut self, remedy: impl Display) -> Self {
        self.0.remedy = Some(remedy.to_string());
        self
    }

    /// Where reading stopped. The first position given is the closest, so it stays.
    pub(crate) fn at(mut self, position: Position) -> Self {
        if self.0.position == Position::Trace {
            self.0.position = position;
        }
        self
    }

    /// Names the file that it is about.
    pub(crate) fn about(mut self, name: impl Display) -> Self {
        self.0.cause = format!("{name}: {}", self.0.cause);
        self
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong and where, without the remedy.
    pub(crate) fn cause(&self) -> String {
        let cause = &self.0.cause;
        match self.0.position {
            Position::Trace => cause.clone(),
            Position::Line(line) => format!("{cause} (line {line})"),
            Position::Byte(offset) => format!("{cause} (byte {offset})"),
        }
    }

    pub(crate) fn remedy(&self) -> Option<&str> {
        self.0.remedy.as_deref()
    }
}

impl Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.cause())?;
        self.remedy().map_or(Ok(()), |remedy| write!(formatter, ". {remedy}"))
    }
}

impl std::error::Error for Refusal {}

impl From<std::io::Error> for Refusal {
    /// A refusal that had to pass through `Read` or `Write` comes out as it went in.
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::of(ErrorKind::Io, error))
    }
}

/// Returns early with a formatted [`Refusal`]. Its kind is `Content` unless one is named, and a
/// remedy may follow a semicolon: `refuse!(Limit: "it has {count} rows"; "Split the file")`.
macro_rules! refuse {
    ($kind:ident: $cause:literal $(, $argument:expr)* $(; $($remedy:tt)+)?) => {
        return Err(
            $crate::base::Refusal::of(
                $crate::base::ErrorKind::$kind,
                format_args!($cause $(, $argument)*),
            )
            $(.with_remedy(format_args!($($remedy)+)))?
        )
    };
    ($cause:literal $(, $argument:expr)*; $($remedy:tt)+) => {
        $crate::base::refuse!(Content: $cause $(, $argument)*; $($remedy)+)
    };
    ($($cause:tt)*) => {
        return Err($crate::base::Refusal::new(format_args!($($cause)*)))
    };
}
pub(crate) use refuse;

#[cfg(test)]
mod tests;
