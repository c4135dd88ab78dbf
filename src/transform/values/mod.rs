//! Carries a function's values through structurizing.
//!
//! Each phi becomes a temporary, which copies on the edges to its block fill. Once the program is
//! lowered, a value whose definition no longer dominates a use becomes one too. Neither pass adds
//! a block or depends on the strategy.

mod back_reach;
mod copies;
mod flat;
mod hazards;
mod spelling;
mod undominated;

pub use copies::{Copy, EdgeCopies, edges_with_copies, saved};
pub use flat::{Detour, Flat};
pub use hazards::{Hazard, hazards};
pub use spelling::{condition, name, old_name, rewritten, temporary};
pub use undominated::{Undominated, User, undominated};
