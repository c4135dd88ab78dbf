//! Every function of the input as one sortable list, so that the odd one among hundreds stands out.

mod survey;
mod table;

pub use survey::{Surveyor, use_survey};
pub use table::{Functions, Sort};
