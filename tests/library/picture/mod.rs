//! Layouts, drawings and exports.

mod crossings;
mod drawing;
mod exports;
mod layout;
