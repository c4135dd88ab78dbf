//! Finds the function on screen again after its file has changed.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use structurizer::ir::{Diagnostic, Module};

/// A function that was drawn, and the state of its file then.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drawn {
    name: String,
    /// How many functions of that name stand before it.
    namesakes: usize,
    /// The problems that the file had, unless any are to be put up with.
    problems: Option<Vec<Diagnostic>>,
}

impl Drawn {
    pub fn new(module: &Module, function: usize) -> Self {
        let name = module.functions[function].name.clone();
        let namesakes = module.functions[..function].iter().filter(|it| it.name == name).count();
        Self { name, namesakes, problems: Some(module.problems.clone()) }
    }

    /// For a change that is no keystroke, such as a macro, so that new problems are no typos.
    #[must_use]
    pub fn whatever_the_problems(self) -> Self {
        Self { problems: None, ..self }
    }

    /// Its index now, unless it is renamed, refused or gone.
    pub fn find(&self, module: &Module) -> Option<usize> {
        let named =
            (0..module.functions.len()).filter(|&it| module.functions[it].name == self.name);
        named.take(self.namesakes + 1).last()
    }

    /// The index of the problem that has come since, if one has.
    pub fn new_problem(&self, module: &Module) -> Option<usize> {
        let (known, problems) = (self.problems.as_ref()?, &module.problems);
        if problems.len() <= known.len() && self.find(module).is_some() {
            return None;
        }
        // Places move as the user types, so a problem is known by its function and its words.
        let known: HashSet<_> = known.iter().map(|it| (&it.function, &it.message)).collect();
        let new = problems.iter().position(|it| !known.contains(&(&it.function, &it.message)));
        new.or((problems.len() > self.problems.as_ref()?.len()).then(|| problems.len() - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use structurizer::read::Source;

    const REFUSED: &str = "void old() { goto nowhere; }\n";

    fn module(parts: &[&str]) -> Module {
        Source::of_text(&parts.concat()).unwrap().parse().unwrap()
    }

    #[test]
    fn follows_a_function_by_its_name_and_among_its_overloads() {
        let [first, second] = ["void f(int a) { }\n", "void f(float a) { }\n"];
        let drawn = Drawn::new(&module(&[first, second]), 1);
        assert_eq!(drawn.find(&module(&["void g() { }\n", first, second])), Some(2));
        assert_eq!(drawn.find(&module(&["void g() { }\n"])), None);
    }

    #[test]
    fn blames_the_new_problem_and_not_the_old() {
        let [sound, typo] = ["void f() { }\n", "void g() { if a) { } }\n"];
        let drawn = Drawn::new(&module(&[REFUSED, sound]), 0);
        assert_eq!(drawn.new_problem(&module(&["\n", REFUSED, sound])), None);
        assert_eq!(drawn.new_problem(&module(&[REFUSED, sound, typo])), Some(1));
        assert_eq!(drawn.new_problem(&module(&[typo, REFUSED, sound])), Some(0));
        let after_macro = drawn.whatever_the_problems();
        assert_eq!(after_macro.new_problem(&module(&[REFUSED, sound, typo])), None);
    }
}
