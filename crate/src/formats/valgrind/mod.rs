//! Valgrind's heap profiler and its leak checker, which print frames alike.

mod frames;
mod massif;
mod memcheck;

use super::Format;

pub static FORMATS: &[&Format] = &[&massif::FORMAT, &memcheck::FORMAT];
