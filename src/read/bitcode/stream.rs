//! LLVM's bitstream: blocks of records, which are lists of numbers.
//!
//! Nothing is allocated from a length in the file, and the numbers that a file may expand to are
//! in proportion to its size.

use super::Fallible;
use foldhash::HashMap;
use std::rc::Rc;

const BLOCK_INFO: u64 = 0;

/// A module holds functions, which hold constants.
const MAX_DEPTH: usize = 4;

#[derive(Default)]
pub struct Block {
    pub id: u64,
    pub children: Vec<Block>,
    /// Why the contents stop early, if they do.
    pub damage: Option<&'static str>,
    /// Each record's code and then its operands, end to end.
    numbers: Vec<u64>,
    ends: Vec<usize>,
}

impl Block {
    /// Each record's code and operands.
    pub fn records(&self) -> impl Iterator<Item = (u64, &[u64])> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).filter_map(|(start, &end)| {
            self.numbers[start..end].split_first().map(|(&code, operands)| (code, operands))
        })
    }

    pub fn children(&self, id: u64) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.id == id)
    }

    /// The records of the children of one kind, unless one of those is damaged.
    pub fn records_in(&self, id: u64) -> Fallible<impl Iterator<Item = (u64, &[u64])>> {
        let damage = self.children(id).find_map(|child| child.damage);
        damage.map_or(Ok(self.children(id).flat_map(Self::records)), Err)
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Array,
    Char6,
    Blob,
}

type Abbreviation = Rc<[Encoding]>;

struct Stream<'a> {
    bytes: &'a [u8],
    /// In bits, as is `end`, where the current block ends.
    at: u64,
    end: u64,
    /// The abbreviations that every block of a kind starts with.
    shared: HashMap<u64, Vec<Abbreviation>>,
    numbers_left: usize,
}

/// The blocks at the top, as children of one.
pub fn read(bytes: &[u8]) -> Block {
    let end = bytes.len() as u64 * 8;
    let mut stream =
        Stream { bytes, at: 0, end, shared: HashMap::default(), numbers_left: bytes.len() * 8 };
    let mut top = Block::default();
    while stream.fixed(2) == Ok(1) {
        match stream.block(1) {
            Ok(block) => top.children.push(block),
            Err(damage) => return Block { damage: Some(damage), ..top },
        }
    }
    top
}

impl Stream<'_> {
    /// Damage inside the block stays there, because its length says where the next starts.
    fn block(&mut self, depth: usize) -> Fallible<Block> {
        let (id, width) = (self.variable(8)?, self.variable(4)?);
        self.align();
        let end = self.fixed(32)? * 32 + self.at;
        if end > self.end || depth > MAX_DEPTH || !(2..=32).contains(&width) {
            return Err("a block of its bitcode does not fit");
        }
        let outer_end = std::mem::replace(&mut self.end, end);
        let mut block = Block { id, ..Block::default() };
        block.damage = self.contents(&mut block, width as u32, depth).err();
        (self.at, self.end) = (end, outer_end);
        Ok(block)
    }

    fn contents(&mut self, block: &mut Block, width: u32, depth: usize) -> Fallible<()> {
        let mut abbreviations = self.shared.get(&block.id).cloned().unwrap_or_default();
        self.spend(abbreviations.len())?;
        loop {
            match self.fixed(width)? {
                0 if self.at.next_multiple_of(32) == self.end => return Ok(()),
                0 => return Err("a block of its bitcode ends early"),
                1 => block.children.push(self.block(depth + 1)?),
                2 => {
                    let abbreviation = self.abbreviation()?;
                    // In the block of block information, the last record says whose it is.
                    match block.numbers.last().filter(|_| block.id == BLOCK_INFO) {
                        Some(&kind) => self.shared.entry(kind).or_default().push(abbreviation),
                        None => abbreviations.push(abbreviation),
                    }
                }
                id => {
                    let plain = [Encoding::Variable(6), Encoding::Array, Encoding::Variable(6)];
                    let known = (id as usize)
                        .checked_sub(4)
                        .map(|index| abbreviations.get(index).map(|found| &found[..]));
                    let encodings = known
                        .unwrap_or(Some(&plain))
                        .ok_or("a record has an unknown abbreviation")?;
                    let start = block.numbers.len();
                    self.record(encodings, &mut block.numbers)?;
                    if block.id == BLOCK_INFO && block.numbers.get(start) != Some(&1) {
                        block.numbers.truncate(start);
                    }
                    block.ends.push(block.numbers.len());
                }
            }
        }
    }

    fn abbreviation(&mut self) -> Fallible<Abbreviation> {
        (0..self.variable(5)?).map(|_| self.encoding()).collect()
    }

    fn encoding(&mut self) -> Fallible<Encoding> {
        if self.fixed(1)? == 1 {
            return self.variable(8).map(Encoding::Literal);
        }
        let kind = self.fixed(3)?;
        let width = if matches!(kind, 1 | 2) { self.variable(5)? } else { 0 };
        Ok(match (kind, width) {
            (1 | 2, 0) => Encoding::Literal(0),
            (1, ..=32) => Encoding::Fixed(width as u32),
            (2, 2..=32) => Encoding::Variable(width as u32),
            (3, _) => Encoding::Array,
            (4, _) => Encoding::Char6,
            (5, _) => Encoding::Blob,
            _ => return Err("an abbreviation is malformed"),
        })
    }

    fn record(&mut self, mut encodings: &[Encoding], numbers: &mut Vec<u64>) -> Fallible<()> {
        loop {
            let (count, item);
            (count, item, encodings) = match *encodings {
                [] => return Ok(()),
                [Encoding::Array, item] => (self.variable(6)?, item, &[][..]),
                [Encoding::Blob] => {
                    let length = self.variable(6)?.saturating_mul(8).min(self.end);
                    self.at = (self.at.next_multiple_of(32) + length).next_multiple_of(32);
                    return Ok(());
                }
                [item, ref rest @ ..] => (1, item, rest),
            };
            for _ in 0..count {
                self.spend(1)?;
                numbers.push(self.scalar(item)?);
            }
        }
    }

    fn scalar(&mut self, encoding: Encoding) -> Fallible<u64> {
        let letters = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        match encoding {
            Encoding::Literal(value) => Ok(value),
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            Encoding::Char6 => Ok(letters[self.fixed(6)? as usize].into()),
            Encoding::Array | Encoding::Blob => Err("an abbreviation is malformed"),
        }
    }

    fn spend(&mut self, numbers: usize) -> Fallible<()> {
        self.numbers_left =
            self.numbers_left.checked_sub(numbers).ok_or("a record is impossibly long")?;
        Ok(())
    }

    /// Takes at most 32 bits.
    fn fixed(&mut self, width: u32) -> Fallible<u64> {
        if self.at + u64::from(width) > self.end {
            return Err("its bitcode stops inside a record");
        }
        let rest = &self.bytes[(self.at / 8) as usize..];
        let word = match rest.first_chunk() {
            Some(&word) => u64::from_le_bytes(word),
            None => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        let value = word >> (self.at % 8) & ((1 << width) - 1);
        self.at += u64::from(width);
        Ok(value)
    }

    fn variable(&mut self, width: u32) -> Fallible<u64> {
        let (more, mut value) = (1 << (width - 1), 0);
        for shift in (0..64).step_by(width as usize - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & !more) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
        }
        Err("a number is longer than 64 bits")
    }

    fn align(&mut self) {
        self.at = self.at.next_multiple_of(32);
    }
}
