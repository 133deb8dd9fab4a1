pub mod combine;
pub mod sheet;
