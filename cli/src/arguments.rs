//! What can be said on the command line.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;
use structurizer::{Irreducible, Options, Strategy};

/// Turns a control-flow graph into nested ifs and loops.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, arg_required_else_help = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub emit: Emit,
}

#[derive(Subcommand)]
pub enum Command {
    /// List what is wrong with shaders; exit with 3 if there is an error or a warning
    Lint(crate::lint::Options),
    /// Decide whether AFTER behaves as BEFORE; exit with 3 if not, and 4 if that cannot be told
    Check(crate::check::Options),
    /// Test a structurizer on seeded programs, and shrink its first failure; exit as check does
    Judge(crate::judge::Options),
    /// Mend the merges of a SPIR-V module, and write the binary to standard output
    Repair(crate::repair::Options),
    /// Hold a vkd3d log against our own results; exit with 3 if they differ
    Compare(crate::compare::Options),
    /// Reduce a graph while something stays true of it, to one that can be published
    Shrink(Box<crate::shrink::Options>),
    /// Serve the page on 127.0.0.1 and print its address
    View(crate::page::view::Options),
    /// Write the page as a static site
    Site { folder: PathBuf },
}

#[derive(Args)]
pub struct Emit {
    /// Files in any supported format, folders of them, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Only the function of this name
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// How to structurize
    #[arg(long, default_value = "vkd3d", value_parser = strategies())]
    pub strategy: Strategy,
    /// How to repair a cycle with several entries: by a selector, or by copying blocks
    #[arg(long, default_value = "dispatch", value_parser = repairs())]
    pub irreducible: Irreducible,
    #[command(flatten)]
    pub preprocessor: crate::headers::Preprocessor,
    /// What to write
    #[arg(long = "emit", value_enum, default_value_t = Form::Text)]
    pub form: Form,
    /// In text and drawings, spell out the selector's stores and tests
    #[arg(long)]
    pub lowered: bool,
    /// In text, dot and drawings, list each block's instructions. Text does for source code
    #[arg(long)]
    pub instructions: bool,
    #[command(flatten)]
    pub pictures: crate::pictures::Options,
}

impl Emit {
    pub fn options(&self) -> Options {
        Options { irreducible: self.irreducible, ..self.strategy.into() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Form {
    /// The structured program, for people
    Text,
    /// The lowered program as readable code, with source lines as comments
    Code,
    /// The lines of vkd3d's trace
    Vkd3d,
    /// The graph and the lowered program
    Json,
    /// One line of counts per function
    Stats,
    /// The instructions, with copies and temporaries in place of phis and undominated values
    Ir,
    /// One function's control flow as a compute shader, in binary SPIR-V
    Spirv,
    /// The same in WGSL
    Wgsl,
    /// One function's control flow as WebAssembly text, with its labelled jumps
    Wat,
    /// One function's bare graph in the graph notation, its blocks numbered
    Cfg,
    /// The graph as read, for Graphviz
    Dot,
    /// A drawing of one view at one step
    Svg,
    /// The same as a LaTeX document
    Tikz,
    /// Each step of one stage, as HTML to print
    Handout,
    /// Each block's dominators, in the JSON of Bril's course tools
    BrilDom,
    /// The dominator tree, likewise
    BrilTree,
    /// The dominance frontiers, likewise
    BrilFront,
}

impl Form {
    pub fn takes_one_function(self) -> bool {
        matches!(
            self,
            Self::Cfg | Self::Spirv | Self::Wgsl | Self::Wat | Self::Tikz | Self::Handout
        )
    }
}

pub fn strategies() -> impl TypedValueParser<Value = Strategy> {
    PossibleValuesParser::new(
        Strategy::ALL.map(|it| PossibleValue::new(it.name()).help(it.summary())),
    )
    .try_map(|name| Strategy::named(&name).ok_or("no such strategy"))
}

fn repairs() -> impl TypedValueParser<Value = Irreducible> {
    PossibleValuesParser::new(Irreducible::ALL.map(Irreducible::name))
        .try_map(|name| Irreducible::named(&name).ok_or("no such repair"))
}
