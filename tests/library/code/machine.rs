//! Runs readable code from its text alone, as C would.

use super::programs::{Events, call};
use std::collections::HashMap;

/// C's binary operators, loosest first.
const RANKS: [&[&str]; 8] =
    [&["||"], &["&&"], &["^"], &["&"], &["==", "!="], &["<", "<=", ">", ">="], &["+", "-"], &["*"]];

#[derive(PartialEq)]
enum Flow<'a> {
    Next,
    Break(Option<&'a str>),
    Continue(Option<&'a str>),
    Stop,
}

#[derive(Clone)]
enum Operand {
    Number(i32),
    Place(String),
    Pointer(String),
}

use Operand::*;

#[derive(Default)]
pub struct Machine<'a> {
    tokens: Vec<&'a str>,
    at: usize,
    memory: HashMap<String, i32>,
    pointers: HashMap<String, String>,
    events: Events,
    rounds_left: usize,
}

/// Stops after so many rounds of loops.
pub fn run(code: &str, rounds: usize) -> Events {
    let mut machine = Machine { tokens: tokens(code), rounds_left: rounds, ..Machine::default() };
    machine.at = machine.tokens.iter().position(|&token| token == "{").unwrap();
    machine.statement();
    machine.events
}

fn tokens(code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for mut rest in code.lines().map(|line| line.split("//").next().unwrap().trim()) {
        while !rest.is_empty() {
            let word =
                rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
            let pairs = "== != <= >= && || ++ -- += -= *= ^= &=";
            let sign = if pairs.split(' ').any(|pair| rest.starts_with(pair)) { 2 } else { 1 };
            let (token, after) = rest.split_at(if word > 0 { word } else { sign });
            tokens.push(token);
            rest = after.trim_start();
        }
    }
    tokens
}

impl<'a> Machine<'a> {
    fn next(&mut self) -> &'a str {
        self.at += 1;
        self.tokens[self.at - 1]
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.tokens.get(self.at) == Some(&token);
        self.at += usize::from(is_next);
        is_next
    }

    /// Passes over the next statement, and any `else` that it has.
    fn skip(&mut self) {
        self.skip_arm();
        while self.eat("else") {
            self.skip_arm();
        }
    }

    fn skip_arm(&mut self) {
        let mut depth = 0;
        loop {
            let token = self.next();
            depth += i32::from(token == "{") - i32::from(token == "}");
            if depth == 0 && matches!(token, ";" | "}") {
                return;
            }
        }
    }

    /// Runs the next statement, and ends up after it unless it jumps.
    fn statement(&mut self) -> Flow<'a> {
        let label = (self.tokens[self.at + 1] == ":").then(|| [self.next(), self.next()][0]);
        let start = self.at;
        let flow = match self.next() {
            "{" => self.block(),
            "if" => self.selection(),
            "while" | "do" => return self.repetition(start, label),
            "switch" => self.switch(start),
            keyword @ ("break" | "continue") => {
                let target = Some(self.next()).filter(|&token| token != ";");
                if keyword == "break" { Flow::Break(target) } else { Flow::Continue(target) }
            }
            "return" => {
                let result = self.number();
                self.events.push(result);
                Flow::Stop
            }
            _ => self.assignment(start),
        };
        if label.is_some() && flow == Flow::Break(label) { self.leave(start) } else { flow }
    }

    fn leave(&mut self, start: usize) -> Flow<'a> {
        self.at = start;
        self.skip_arm();
        Flow::Next
    }

    fn block(&mut self) -> Flow<'a> {
        while !self.eat("}") {
            match self.statement() {
                Flow::Next => {}
                jump => return jump,
            }
        }
        Flow::Next
    }

    fn selection(&mut self) -> Flow<'a> {
        if !self.test() {
            self.skip_arm();
            return if self.eat("else") { self.statement() } else { Flow::Next };
        }
        let flow = self.statement();
        if flow == Flow::Next && self.eat("else") {
            self.skip();
        }
        flow
    }

    fn repetition(&mut self, start: usize, label: Option<&str>) -> Flow<'a> {
        let is_do = self.tokens[start] == "do";
        let is_own = |target: Option<&str>| target.is_none() || target == label;
        while self.rounds_left > 0 {
            (self.at, self.rounds_left) = (start + 1, self.rounds_left - 1);
            if !is_do && !self.test() {
                return self.leave(start);
            }
            let is_left = match self.statement() {
                Flow::Next => false,
                Flow::Continue(target) if is_own(target) => false,
                Flow::Break(target) if is_own(target) => true,
                jump => return jump,
            };
            self.leave(start);
            if is_left || is_do && self.eat("while") && !self.test() {
                is_do.then(|| self.skip_arm());
                return Flow::Next;
            }
        }
        Flow::Stop
    }

    /// A case does not fall into the next, and the last takes what no other does.
    fn switch(&mut self, start: usize) -> Flow<'a> {
        let (tested, mut chosen, mut default) = (self.primary(), None, None);
        let tested = self.load(tested).to_string();
        self.eat("{");
        while !self.eat("}") {
            let body = self.at + self.tokens[self.at..].iter().position(|&it| it == "{").unwrap();
            let labels = &self.tokens[self.at..body];
            chosen = chosen.or(labels.contains(&&*tested).then_some(body));
            default = default.or(labels.contains(&"default").then_some(body));
            self.skip_arm();
        }
        let flow = chosen.or(default).map_or(Flow::Next, |body| {
            self.at = body;
            self.statement()
        });
        if matches!(flow, Flow::Next | Flow::Break(None)) { self.leave(start) } else { flow }
    }

    fn assignment(&mut self, start: usize) -> Flow<'a> {
        self.at = start;
        let targets = self.tuple();
        let values = match self.next() {
            ";" => return Flow::Next,
            "=" => self.tuple(),
            sign => {
                let right = if sign.ends_with('=') { self.number() } else { 1 };
                vec![Number(apply(&sign[..1], self.load(targets[0].clone()), right))]
            }
        };
        let values: Vec<_> = values.into_iter().map(|value| self.value(value)).collect();
        for pair in targets.into_iter().zip(values) {
            match pair {
                (Place(name), Number(number)) => _ = self.memory.insert(name, number),
                (Place(name), Pointer(place)) => _ = self.pointers.insert(name, place),
                _ => panic!("only a place can be assigned"),
            }
        }
        assert_eq!(self.next(), ";");
        Flow::Next
    }

    /// One expression, or several in parentheses.
    fn tuple(&mut self) -> Vec<Operand> {
        let (mut depth, rest) = (0, &self.tokens[self.at..]);
        let mut inside = rest.iter().map_while(|&token| {
            depth += i32::from(token == "(") - i32::from(token == ")");
            (depth > 0).then_some((token, depth))
        });
        if !inside.any(|token| token == (",", 1)) {
            return vec![self.expression()];
        }
        std::iter::from_fn(|| (self.next() != ")").then(|| self.expression())).collect()
    }

    fn test(&mut self) -> bool {
        let tested = self.primary();
        self.load(tested) != 0
    }

    fn number(&mut self) -> i32 {
        let operand = self.expression();
        self.load(operand)
    }

    fn value(&self, operand: Operand) -> Operand {
        let Place(name) = operand else { return operand };
        let number = Number(self.memory.get(&name).copied().unwrap_or(0));
        self.pointers.get(&name).cloned().map_or(number, Pointer)
    }

    fn load(&self, operand: Operand) -> i32 {
        let Number(number) = self.value(operand) else { panic!("a pointer is no number") };
        number
    }

    fn expression(&mut self) -> Operand {
        let test = self.binary(0);
        if !self.eat("?") {
            return test;
        }
        let (yes, _, no) = (self.number(), self.eat(":"), self.number());
        Number(if self.load(test) != 0 { yes } else { no })
    }

    fn binary(&mut self, rank: usize) -> Operand {
        let Some(signs) = RANKS.get(rank) else { return self.primary() };
        let mut left = self.binary(rank + 1);
        while signs.contains(&self.tokens[self.at]) {
            let (before, sign, right) = (self.load(left), self.next(), self.binary(rank + 1));
            left = Number(apply(sign, before, self.load(right)));
        }
        left
    }

    fn primary(&mut self) -> Operand {
        match self.next() {
            "(" => (self.expression(), self.eat(")")).0,
            "!" => Number((!self.test()).into()),
            "-" => Number(-self.next().parse::<i32>().unwrap()),
            sign @ ("&" | "*") => match (sign, self.primary()) {
                ("&", Place(name)) => Pointer(name),
                (_, Place(name)) => Place(self.pointers[&name].clone()),
                _ => panic!("`{sign}` needs a place"),
            },
            "true" => Number(1),
            "false" => Number(0),
            "emit" => {
                let arguments = self.tuple();
                Number(call(self.load(arguments[0].clone()), &mut self.memory, &mut self.events))
            }
            name if self.eat("[") => (Place(format!("{name}[{}]", self.number())), self.eat("]")).0,
            word => word.parse().map_or_else(|_| Place(word.into()), Number),
        }
    }
}

fn apply(sign: &str, a: i32, b: i32) -> i32 {
    match sign {
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "^" => a ^ b,
        "&" | "&&" => a & b,
        "||" => a | b,
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        _ => (a >= b).into(),
    }
}
