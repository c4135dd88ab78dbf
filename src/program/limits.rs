//! How deeply each GPU language lets a program nest.

use super::{Op, Program};
use std::fmt;

/// One language's limit. Each construct around a statement uses up some of its levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DepthLimit {
    /// The language's name.
    pub language: &'static str,
    pub(crate) levels: u32,
    /// What an `if` or a loop uses.
    per_construct: u32,
    per_switch: u32,
}

impl DepthLimit {
    /// The specification allows 127 braces, but Chrome counts a statement and its braces apart, and
    /// a case too. The function and the innermost statement take one level each.
    pub const WGSL: Self = Self { language: "WGSL", levels: 125, per_construct: 2, per_switch: 3 };
    /// `D3D11_COMMONSHADER_FLOWCONTROL_NESTING_LIMIT`. Shader model 6 is a graph, and has none.
    pub const DIRECT3D: Self = Self::plain("Direct3D's shader models 4 and 5", 64);
    /// One of the specification's universal limits.
    pub const SPIRV: Self = Self::plain("SPIR-V", 1023);
    /// The strictest comes first.
    pub const ALL: [Self; 3] = [Self::WGSL, Self::DIRECT3D, Self::SPIRV];

    const fn plain(language: &'static str, levels: u32) -> Self {
        Self { language, levels, per_construct: 1, per_switch: 1 }
    }

    /// The index of the first op that nests too deeply, if any does.
    pub fn first_excess(self, program: &Program) -> Option<usize> {
        self.first_excess_with(program, |_| false)
    }

    /// The same, for a writer that puts an `if` of its own at some ops.
    pub(crate) fn first_excess_with(
        self,
        program: &Program,
        has_own_if: impl Fn(Op) -> bool,
    ) -> Option<usize> {
        let (mut used, mut open) = (0, Vec::new());
        program.ops.iter().position(|&op| {
            let cost = match op {
                Op::End => {
                    used -= open.pop().unwrap_or(0);
                    return false;
                }
                Op::Switch(_) => self.per_switch,
                _ if op.is_opener() => self.per_construct,
                _ => return has_own_if(op) && used + self.per_construct > self.levels,
            };
            open.push(cost);
            used += cost;
            used > self.levels
        })
    }

    /// The limit in words, as it bears on a program that nests `depth` deep.
    pub(crate) fn describe(self, depth: usize) -> String {
        let most = self.levels / self.per_construct;
        if depth > most as usize || self.per_switch == self.per_construct {
            return format!("{most} for {}", self.language);
        }
        format!("{most} for {} ({} for switches)", self.language, self.levels / self.per_switch)
    }
}

/// Nesting past the limits of some languages.
pub(crate) struct Excess {
    /// The index of the first op that passes the strictest.
    pub at: usize,
    /// The first few of [`DepthLimit::ALL`].
    pub limits: &'static [DepthLimit],
    depth: usize,
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let passed = Vec::from_iter(self.limits.iter().map(|limit| limit.describe(self.depth)));
        let limits = if passed.len() == 1 { "limit" } else { "limits" };
        write!(f, "nests {} deep, past the {limits} of {}", self.depth, passed.join(", "))
    }
}

impl Program {
    /// Names the languages that do not allow its nesting, if there are any.
    pub fn depth_warning(&self) -> Option<String> {
        self.excess().map(|excess| excess.to_string())
    }

    pub(crate) fn excess(&self) -> Option<Excess> {
        let mut places = DepthLimit::ALL.into_iter().map_while(|limit| limit.first_excess(self));
        let at = places.next()?;
        Some(Excess { at, limits: &DepthLimit::ALL[..=places.count()], depth: self.counts().depth })
    }
}
