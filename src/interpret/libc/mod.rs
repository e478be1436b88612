//! The common functions of the C library.

mod bytes;
mod printf;
mod tables;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::memory::{self, Memory, Storage};
use super::value::{Certainty, Value};
use super::{Address, Fault, arithmetic};
use crate::ir::math;
use crate::ir::{Scalar, Signedness};

const EOF: i32 = -1;
const STREAMS: [&str; 3] = ["stdin", "stdout", "stderr"];

pub enum Returned {
    Value(Value),
    Exit(u8),
}

/// What a function gives back, and as what type; `None` if the name is not of that family.
type Answer = Result<Option<(Scalar, Value)>, Fault>;

pub struct Library {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub has_called_libm: bool,
    /// For each of [`STREAMS`], the variable and the `FILE` it points at.
    streams: Vec<(Address, Address)>,
    /// By the function that gives each.
    tables: FxHashMap<String, Address>,
    random: Random,
}

/// The arguments of one call, to be taken in order.
pub struct Arguments<'c> {
    function: &'c str,
    rest: &'c [(Scalar, Value)],
}

impl Arguments<'_> {
    pub fn next(&mut self, expected: Scalar) -> Result<Value, Fault> {
        match self.rest.split_off_first() {
            Some(&(scalar, value)) if scalar == expected => Ok(value),
            _ => Err(self.mismatch()),
        }
    }

    fn mismatch(&self) -> Fault {
        Fault::undefined(format!("`{}` is called with the wrong types", self.function))
    }

    pub fn exact(&mut self, scalar: Scalar) -> Result<Value, Fault> {
        self.next(scalar)?.exact("a library call")
    }

    pub fn int(&mut self) -> Result<i32, Fault> {
        Ok(self.exact(Scalar::I32)?.bits as i32)
    }

    pub fn double(&mut self) -> Result<f64, Fault> {
        Ok(self.exact(Scalar::F64)?.as_float(Scalar::F64))
    }

    /// Programs that declare `malloc` themselves often give it an `int`, which works.
    fn size(&mut self) -> Result<u64, Fault> {
        let is_int = matches!(self.rest.first(), Some((Scalar::I32, _)));
        Ok(self.exact(if is_int { Scalar::I32 } else { Scalar::I64 })?.bits)
    }

    pub fn address(&mut self, memory: &Memory) -> Result<Address, Fault> {
        memory.resolve(self.next(Scalar::Pointer)?)
    }

    pub fn string(&mut self, memory: &Memory) -> Result<Vec<u8>, Fault> {
        memory.string(self.address(memory)?, usize::MAX)
    }
}

impl Library {
    pub fn new(memory: &mut Memory) -> Result<Self, Fault> {
        let mut streams = Vec::new();
        for _ in STREAMS {
            let variable = memory.allocate(Storage::Static, Scalar::Pointer.size())?;
            let file = memory.allocate(Storage::Static, 0)?;
            memory.store(variable, Scalar::Pointer, file.value())?;
            streams.push((variable, file));
        }
        let (stdout, stderr) = Default::default();
        Ok(Self {
            stdout,
            stderr,
            has_called_libm: false,
            streams,
            tables: FxHashMap::default(),
            random: Random::new(1),
        })
    }

    pub fn global(&self, symbol: &str) -> Option<Address> {
        Some(self.streams[STREAMS.iter().position(|&name| name == symbol)?].0)
    }

    /// Calls `name`. `expected` is the type that the caller reads the result as, if it does.
    pub fn call(
        &mut self,
        name: &str,
        arguments: &[(Scalar, Value)],
        expected: Option<Scalar>,
        memory: &mut Memory,
    ) -> Result<Returned, Fault> {
        let arguments = &mut Arguments { function: name, rest: arguments };
        match name {
            "exit" => return Ok(Returned::Exit(arguments.int()? as u8)),
            "abort" | "__assert_fail" => return Err(Fault::Abort),
            _ => {}
        }
        type Family = fn(&mut Library, &mut Arguments, &mut Memory) -> Answer;
        let families: [Family; 7] = [
            Self::stdio,
            |_, arguments, memory| bytes::heap(arguments, memory),
            |_, arguments, memory| bytes::copying(arguments, memory),
            |_, arguments, memory| bytes::searching(arguments, memory),
            Self::table,
            Self::numbers,
            Self::math,
        ];
        let answer = families.iter().find_map(|family| family(self, arguments, memory).transpose());
        let unknown = || Fault::Unsupported(format!("the function `{name}`"));
        let (scalar, value) = answer.ok_or_else(unknown)??;
        match expected.unwrap_or(scalar) {
            expected if expected == scalar => Ok(Returned::Value(value)),
            Scalar::I32 if scalar == Scalar::I64 => {
                arithmetic::convert(Signedness::Signed, scalar, Scalar::I32, value)
                    .map(Returned::Value)
            }
            _ => Err(arguments.mismatch()),
        }
    }

    fn stdio(&mut self, arguments: &mut Arguments, memory: &mut Memory) -> Answer {
        let stdout = self.streams[1].1;
        let unspecified = Value::int(1).with(Certainty::Sign);
        let counted = |text: Vec<u8>| (Value::int(text.len() as i32), text);
        let (stream, (result, text)) = match arguments.function {
            "printf" => (stdout, counted(printf::format(arguments, memory)?)),
            "fprintf" => (arguments.address(memory)?, counted(printf::format(arguments, memory)?)),
            "puts" => (stdout, counted([arguments.string(memory)?, vec![b'\n']].concat())),
            "fputs" => {
                let text = arguments.string(memory)?;
                (arguments.address(memory)?, (unspecified, text))
            }
            "putchar" | "putc" | "fputc" => {
                let byte = arguments.int()? as u8;
                let is_stdout = arguments.function == "putchar";
                let stream = if is_stdout { stdout } else { arguments.address(memory)? };
                (stream, (Value::int(byte.into()), vec![byte]))
            }
            "sprintf" | "snprintf" => {
                let buffer = arguments.address(memory);
                let room =
                    if arguments.function == "sprintf" { u64::MAX } else { arguments.size()? };
                let text = printf::format(arguments, memory)?;
                if let Some(room) = room.checked_sub(1) {
                    let kept = &text[..text.len().min(room as usize)];
                    memory.write(buffer?, &[kept, &[0]].concat())?;
                }
                return int(text.len() as i32);
            }
            "fflush" => return int(0),
            // No signal ever arrives: a trap ends the run.
            "signal" => return Ok(Some((Scalar::Pointer, Value::UNSET))),
            // Standard input is empty.
            "getchar" | "scanf" | "__isoc99_scanf" | "__isoc23_scanf" => return int(EOF),
            _ => return Ok(None),
        };
        let output = match self.streams.iter().position(|&(_, file)| file == stream) {
            Some(1) => &mut self.stdout,
            Some(2) => &mut self.stderr,
            _ => return Err(Fault::undefined("a write to what is not an output stream")),
        };
        output.extend(text);
        if output.len() as u64 > memory::LIMIT {
            return Err(Fault::MemoryLimit);
        }
        Ok(Some((Scalar::I32, result)))
    }

    fn table(&mut self, arguments: &mut Arguments, memory: &mut Memory) -> Answer {
        if !self.tables.contains_key(arguments.function) {
            let Some(table) = tables::make(arguments.function, memory)? else { return Ok(None) };
            self.tables.insert(arguments.function.to_owned(), table);
        }
        pointer(Some(self.tables[arguments.function]))
    }

    fn numbers(&mut self, arguments: &mut Arguments, memory: &mut Memory) -> Answer {
        let name = arguments.function;
        let scalar = if matches!(name, "abs" | "atoi") { Scalar::I32 } else { Scalar::I64 };
        let number = match name {
            "abs" | "labs" | "llabs" => {
                arguments.exact(scalar)?.as_integer(scalar, Signedness::Signed).abs()
            }
            "atoi" | "atol" | "atoll" => leading_number(&arguments.string(memory)?).unwrap_or(0),
            "atof" => return double(leading_number(&arguments.string(memory)?).unwrap_or(0.0)),
            "rand" => return int(self.random.next()),
            "srand" => {
                self.random = Random::new(arguments.int()?);
                return int(0);
            }
            _ => return bytes::characters(arguments),
        };
        let value = Value::integer(scalar, number);
        if value.as_integer(scalar, Signedness::Signed) != number {
            return Err(Fault::undefined(format!("the result of `{name}` does not fit its type")));
        }
        Ok(Some((scalar, value)))
    }

    fn math(&mut self, arguments: &mut Arguments, _: &mut Memory) -> Answer {
        let (name, scalar) = match (arguments.function, arguments.rest.first()) {
            ("ldexp" | "scalbn", _) => {
                return double(libm::ldexp(arguments.double()?, arguments.int()?));
            }
            ("lround" | "llround", _) => {
                let rounded = Value::float(Scalar::F64, arguments.double()?.round());
                let long =
                    arithmetic::convert(Signedness::Signed, Scalar::F64, Scalar::I64, rounded);
                return Ok(Some((Scalar::I64, long?)));
            }
            (name, Some((Scalar::F32, _))) => (name.strip_suffix('f').unwrap_or(""), Scalar::F32),
            (name, _) => (name, Scalar::F64),
        };
        let numbers: Vec<_> = arguments.rest.iter().map(|(_, it)| it.as_float(scalar)).collect();
        let Some(result) = math::call(name, &numbers) else { return Ok(None) };
        numbers.iter().try_for_each(|_| arguments.exact(scalar).map(drop))?;
        self.has_called_libm = true;
        Ok(Some((scalar, Value::float(scalar, result))))
    }
}

fn int(number: i32) -> Answer {
    Ok(Some((Scalar::I32, Value::int(number))))
}

/// An `int` of which C fixes only the sign.
fn sign(number: i32) -> Answer {
    let certainty = if number == 0 { Certainty::Exact } else { Certainty::Sign };
    Ok(Some((Scalar::I32, Value::int(number).with(certainty))))
}

fn double(number: f64) -> Answer {
    Ok(Some((Scalar::F64, Value::float(Scalar::F64, number))))
}

fn pointer(address: Option<Address>) -> Answer {
    Ok(Some((Scalar::Pointer, address.map_or(Value::ZERO, Address::value))))
}

/// The longest number that `text` starts with, after white space.
fn leading_number<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    let text = text.trim_ascii_start();
    let longest = text.iter().take_while(|it| b"+-.0123456789eE".contains(it)).count();
    (1..=longest).rev().find_map(|end| str::from_utf8(&text[..end]).ok()?.parse().ok())
}

/// glibc's `rand`: each number is the sum of those 31 and 3 places before it.
struct Random(VecDeque<u32>);

impl Random {
    fn new(seed: i32) -> Self {
        let next = |&last: &i64| Some((last * 16807).rem_euclid(i32::MAX.into()));
        let first = if seed == 0 { 1 } else { seed.into() };
        let numbers = std::iter::successors(Some(first), next).take(31);
        let mut this = Self(numbers.map(|number| number as u32).collect());
        this.0.rotate_left(3);
        for _ in 0..310 {
            this.next();
        }
        this
    }

    fn next(&mut self) -> i32 {
        let sum = self.0[0].wrapping_add(self.0[28]);
        self.0.rotate_left(1);
        self.0[30] = sum;
        (sum >> 1) as i32
    }
}
