//! Loads a file, and shows what is wrong with it.

use crate::failure::{Failure, contain_panic};
use crate::headers::{Preprocessor, Search};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use structurizer::Options;
use structurizer::debug::findings::Linter;
use structurizer::ir::{Function, Module};
use structurizer::read::{Format, MAX_INPUT, Source, check_size};
use structurizer::write::diagnostic::Reporter;

#[derive(Clone)]
pub struct Input {
    path: PathBuf,
    is_on_disk: bool,
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The functions that the user asked for.
pub struct Chosen<'a> {
    file: &'a str,
    /// What their spans refer to.
    source: Source<'a>,
    pub functions: Vec<Function>,
    /// Fails if some of those could not be read.
    pub outcome: Result<(), Failure>,
}

impl Chosen<'_> {
    /// The function, for a job that takes only one.
    pub fn only(&self) -> Result<&Function, Failure> {
        match &self.functions[..] {
            [function] => Ok(function),
            all => Err(Failure::Usage(format!("choose one with --function; {}", choices(all)))),
        }
    }

    pub fn reporter(&self) -> Reporter<'_> {
        Reporter::new(self.file, &self.source.text)
    }

    pub fn linter(&self, options: impl Into<Options>) -> Linter {
        Linter::new(self.source.format, &self.source.text, options)
    }
}

impl Input {
    pub fn load(path: &Path) -> Result<Self, Failure> {
        let is_stdin = path.as_os_str() == "-";
        let name = if is_stdin { "<stdin>".into() } else { path.display().to_string() };
        let is_on_disk = !is_stdin && path.is_file();
        let mut input = Self { path: path.into(), is_on_disk, name, bytes: Vec::new() };
        let unreadable =
            |error| io::Error::other(format!("cannot read {}: {error}", path.display()));
        let reader: Box<dyn Read> = if is_stdin {
            Box::new(io::stdin())
        } else {
            let file = File::open(path).map_err(unreadable)?;
            let size = file.metadata().map_err(unreadable)?.len();
            let reporter = Reporter::new(&input.name, "");
            check_size(size).map_err(|problem| Failure::refusal(&problem, &reporter))?;
            input.bytes.reserve(size as usize + 1);
            Box::new(file)
        };
        reader.take(MAX_INPUT as u64 + 1).read_to_end(&mut input.bytes).map_err(unreadable)?;
        Ok(input)
    }

    /// The file as it is now. A pipe can be read only once, so that stays as it was.
    pub fn reload(&self) -> Result<Self, Failure> {
        if self.is_on_disk { Self::load(&self.path) } else { Ok(self.clone()) }
    }

    /// Reads all functions, or the one named.
    pub fn choose(&self, name: Option<&str>, given: &Preprocessor) -> Result<Chosen<'_>, Failure> {
        let (source, Module { mut functions, problems }) =
            contain_panic(&self.name, || self.parse(given))?;
        let mut outcome = Ok(());
        if let Some(index) = functions.iter().position(|function| Some(&*function.name) == name) {
            let functions = vec![functions.swap_remove(index)];
            return Ok(Chosen { file: &self.name, source, functions, outcome });
        }
        let reporter = Reporter::new(&self.name, &source.text);
        for problem in &problems {
            outcome = Err(Failure::refusal(problem, &reporter));
        }
        let Some(name) = name else {
            return Ok(Chosen { file: &self.name, source, functions, outcome });
        };
        // They may say what hides the function.
        let linter = Linter::new(source.format, &source.text, Options::default());
        crate::remarks::notes(&functions, linter, &reporter);
        let message = format!("there is no function {name:?}; {}", choices(&functions));
        outcome.and(Err(Failure::Usage(message)))
    }

    /// The bytes of each header that it includes, by path.
    pub fn headers(&self, given: &Preprocessor) -> BTreeMap<String, Vec<u8>> {
        let (mut search, mut headers) = (Search::new(&self.path, given), BTreeMap::new());
        if let Ok(source @ Source { format: Format::Code, .. }) = Source::decode(&self.bytes) {
            source.parse_with(&given.defines, |include| {
                search
                    .find(include)
                    .inspect(|it| _ = headers.insert(it.path.clone(), it.bytes.clone()))
            });
        }
        headers
    }

    fn parse(&self, given: &Preprocessor) -> Result<(Source<'_>, Module), Failure> {
        let refuse = |problem, text| Failure::refusal(&problem, &Reporter::new(&self.name, text));
        let source = Source::decode(&self.bytes).map_err(|problem| refuse(problem, ""))?;
        let mut search = Search::new(&self.path, given);
        let parsed = source.parse_with(&given.defines, |include| search.find(include));
        let module = parsed.module.map_err(|problem| refuse(problem, &source.text))?;
        Ok((source, module))
    }
}

/// The path, for a job that takes only one file.
pub fn only_file(paths: &[PathBuf]) -> Result<&Path, Failure> {
    match paths {
        [path] if !path.is_dir() => Ok(path),
        _ => Err(Failure::Usage("this takes one file, not several or a folder".into())),
    }
}

fn choices(functions: &[Function]) -> String {
    const NAMED: usize = 20;
    let names: Vec<_> =
        functions.iter().take(NAMED).map(|function| format!("{:?}", function.name)).collect();
    let more = if functions.len() > NAMED { ", … (--emit stats lists all)" } else { "" };
    format!("the file has {}{more}", names.join(", "))
}
