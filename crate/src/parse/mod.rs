//! Lines, cells and the values in them. The formats share these.

mod cells;
mod lines;
mod scanner;

pub use cells::{BadRow, Cells, Splitter, scaled};
pub use lines::{IsRecord, LineFault, LineFormat, LineReader, lines_of};
pub use scanner::Scanner;
