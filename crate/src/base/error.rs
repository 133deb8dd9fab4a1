use std::fmt;

/// Why an input or a request was turned down, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(String);

pub(crate) type Result<T> = std::result::Result<T, Refusal>;

impl Refusal {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

impl From<std::io::Error> for Refusal {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

/// Returns early with a formatted [`Refusal`].
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::base::Refusal::new(format_args!($($message)*)))
    };
}
pub(crate) use refuse;
