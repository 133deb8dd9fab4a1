//! Lines, cells and the values in them. The formats share these.

mod cells;
pub mod choices;
pub mod dates;
mod lines;
pub mod lives;
pub mod name;
pub mod numbers;
mod prescan;
mod scanner;
pub mod sizes;
mod stack_text;
pub mod times;
pub mod vocabulary;

pub use cells::{BadRow, Cells, Splitter, scaled};
pub use lines::{CUT_LINE, IsRecord, LineFault, LineFormat, LineReader, lines_of, seems_cut};
pub use prescan::{AloneFormat, AloneRow, PrescanReader};
pub use scanner::Scanner;
pub use stack_text::{file_and_line, hex_address, hex_bytes, name_and_place, plain_line};
