//! Input at each limit is read, and input past it is refused with advice, within a cap on memory
//! and time.
#![cfg(target_os = "linux")]

#[path = "../src/testing/packing.rs"]
mod packing;

mod limits {
    mod archives;
    mod capped;
    mod chrome;
    mod lines;
    mod lttng;
    mod series_csv;
}
