//! The Learn menu's modes.

use crate::mode::Family;
use yew::prelude::*;

pub const FAMILY: Family = Family { menu: |_| Html::default(), restore: |_, _| None, jobs: &[] };
