//! Links objects into this process and runs them.
//!
//! ORC lays out and relocates the objects, and tells debuggers of them. Which definition a name
//! means is decided here, by a linker's rules: the objects first, then the libraries in order, then
//! the C library. So a program never meets kaleidoc's own symbols, and what is missing is known by
//! name before anything is linked.

// Running the user's program in this process is this module's job, and cannot be made safe.
#![allow(unsafe_code)]

mod error;
mod inputs;
mod object;

use std::collections::BTreeMap;
use std::ffi::CString;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use signal_hook::low_level::signal_name;

pub use self::error::LoadError;
use self::object::{Object, Role};
use super::ffi::orc::{self, Call, Orc, Runner, SharedLibrary, SystemLibraries};
pub use super::ffi::orc::{Recovery, take_interrupt};
use super::machine;
use crate::ir::Target;
use crate::ir::linking::{Claim, Outcome};
use inputs::Library;
pub use inputs::{Inputs, Search};

/// Why objects were not linked.
#[derive(Debug)]
pub enum LinkError {
    /// The program's mistake. Nothing has been added.
    Symbols {
        undefined: Vec<String>,
        defined_twice: Vec<String>,
    },
    Load(LoadError),
}

impl<E: Into<LoadError>> From<E> for LinkError {
    fn from(error: E) -> Self {
        Self::Load(error.into())
    }
}

/// Why a call did not return.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// `symbol` is the function that fills the stack, if it is one of the program's.
    #[error("stack overflow in the program")]
    StackOverflow { symbol: Option<String>, stack_size: usize },
    #[error("interrupted")]
    Interrupted,
    #[error("the program crashed with {}", signal_name(*.0).unwrap_or("a signal"))]
    Crashed(i32),
    #[error("a failed check has stopped this expression")]
    Checked,
}

impl Failure {
    /// The function that is to blame, if one is.
    pub fn symbol(&self) -> Option<&str> {
        if let Self::StackOverflow { symbol, .. } = self { symbol.as_deref() } else { None }
    }
}

/// A linked function that takes the arguments of C's `main`, or fewer.
#[derive(Clone, Copy, Debug)]
pub struct Entry(usize);

pub struct Jit {
    orc: Orc,
    runner: Runner,
    system: SystemLibraries,
    inputs: Inputs,
    /// The symbols that ORC has been given.
    known: FxHashSet<String>,
    marked_sections: usize,
    code: Vec<Range<usize>>,
    /// By start address: each function's end and symbol.
    functions: BTreeMap<usize, (usize, String)>,
    /// Those that no call has dealt with yet, with their priorities.
    constructors: Vec<(u32, Range<usize>)>,
    destructors: Vec<(u32, Range<usize>)>,
    linked: Vec<LinkedObject>,
}

/// An object, kept for a backtrace to read.
pub struct LinkedObject {
    pub bytes: Rc<[u8]>,
    /// The index of each of its sections of code, and where that is.
    pub sections: Vec<(usize, Range<usize>)>,
}

/// What a library has for a symbol.
enum Source<'a> {
    Address(usize),
    Archive(&'a inputs::Archive),
}

impl Jit {
    /// `open` gives the objects and libraries to link with.
    pub fn new(
        recovery: Recovery,
        open: impl FnOnce() -> Result<Inputs, LoadError>,
    ) -> Result<Self, LoadError> {
        machine::register(Target::HOST.architecture);
        // It notes which libraries are kaleidoc's own, so it comes before the user's.
        let runner = Runner::new(recovery).map_err(LoadError::NoStack)?;
        let (known, code, functions, constructors, destructors) = Default::default();
        Ok(Self {
            orc: Orc::new()?,
            runner,
            system: SystemLibraries::open()?,
            inputs: open()?,
            known,
            marked_sections: 0,
            code,
            functions,
            constructors,
            destructors,
            linked: Vec::new(),
        })
    }

    /// Whether one of the inputs or the C library defines `symbol`.
    pub fn provides(&self, symbol: &str) -> bool {
        let mut unlinked = self.inputs.objects.iter().flat_map(|object| &object.defined);
        self.known.contains(symbol)
            || unlinked.any(|defined| defined.name == symbol)
            || self.find(symbol).is_some()
    }

    /// Links `objects` with the inputs and with all earlier objects, and finds the `entries`.
    pub fn link(
        &mut self,
        objects: Vec<Vec<u8>>,
        entries: &[&str],
    ) -> Result<Vec<Entry>, LinkError> {
        let objects = objects.into_iter().map(|bytes| Object::read("the program".into(), bytes));
        let mut objects = objects.collect::<Result<Vec<_>, _>>()?;
        objects.append(&mut self.inputs.objects);
        // What the loader cannot find for a shared library, the program must define.
        let mut calls = std::mem::take(&mut self.inputs.calls);
        calls.retain(|call| SharedLibrary::find_anywhere(&call.symbol).is_none());
        let called = calls.iter().map(|call| call.symbol.as_str());
        let entries: &[_] = &called.chain(entries.iter().copied()).collect::<Vec<_>>();
        let imports = self.resolve(&mut objects, entries)?;
        self.orc.define(&imports)?;
        self.known.extend(imports.into_iter().map(|(symbol, _)| symbol));
        let mut marks = Vec::new();
        for object in &mut objects {
            marks.extend(object.mark_sections(self.marked_sections)?);
            self.marked_sections += object.sections.len();
            self.orc.add_object(&object.name, &object.bytes)?;
            self.known.extend(object.defined.drain(..).map(|symbol| symbol.name));
        }
        let wanted = marks.iter().map(String::as_str).chain(entries.iter().copied());
        let mut addresses = self.orc.look_up(wanted)?.into_iter();
        for object in objects {
            let mut sections = Vec::new();
            for section in object.sections {
                let end = addresses.next().expect("each section has a mark");
                let range = end - section.size..end;
                if let Role::Code(_) = section.role {
                    sections.push((section.index, range.clone()));
                }
                self.record(section.role, range);
            }
            self.linked.push(LinkedObject { bytes: object.bytes.into(), sections });
        }
        for (call, function) in calls.iter().zip(&mut addresses) {
            // The slot is for a symbol that the loader could not find, and ORC frees no code.
            unsafe { call.library.bind(call.slot, function) };
        }
        Ok(addresses.map(Entry).collect())
    }

    /// Adds the members of archives that `objects` need, and gives the addresses of what they need
    /// from shared libraries.
    fn resolve(
        &self,
        objects: &mut Vec<Object>,
        entries: &[&str],
    ) -> Result<Vec<(String, usize)>, LinkError> {
        let mut imports = Vec::new();
        let mut undefined = Vec::new();
        let mut defined_twice = Vec::new();
        let mut claims: FxHashMap<String, Claim> = FxHashMap::default();
        let mut wanted: Vec<_> = entries.iter().map(|&entry| (entry.to_owned(), false)).collect();
        let mut seen = 0;
        loop {
            for object in &objects[std::mem::replace(&mut seen, objects.len())..] {
                for symbol in &object.defined {
                    let claim = if symbol.is_weak { Claim::Weak } else { Claim::Strong };
                    match claim.against(claims.get(&symbol.name).copied()) {
                        Outcome::Wins => drop(claims.insert(symbol.name.clone(), claim)),
                        Outcome::GivesWay => {}
                        Outcome::Clashes => defined_twice.push(symbol.name.clone()),
                    }
                }
                wanted.extend(object.undefined.iter().map(|it| (it.name.clone(), it.is_weak)));
            }
            let Some((symbol, is_weak)) = wanted.pop() else { break };
            if self.known.contains(&symbol) || claims.contains_key(&symbol) {
                continue;
            }
            match self.find(&symbol) {
                Some(Source::Address(address)) => imports.push((symbol, address)),
                _ if is_weak => {}
                Some(Source::Archive(archive)) => objects.push(archive.member(&symbol)?),
                None => undefined.push(symbol),
            }
        }
        // A member that came later may have brought a definition with it.
        imports.retain(|(symbol, _)| !claims.contains_key(symbol));
        imports.sort();
        imports.dedup();
        undefined.sort();
        undefined.dedup();
        if undefined.is_empty() && defined_twice.is_empty() {
            Ok(imports)
        } else {
            Err(LinkError::Symbols { undefined, defined_twice })
        }
    }

    fn find(&self, symbol: &str) -> Option<Source<'_>> {
        let in_libraries = self.inputs.libraries.iter().find_map(|library| match library {
            Library::Archive(archive) => {
                archive.defines(symbol).then_some(Source::Archive(archive))
            }
            Library::Shared(library) => {
                // Every library leads on to the C library, whose turn has not come.
                let is_own = |&address: &usize| Some(address) != self.system.original(symbol);
                library.find(symbol).filter(is_own).map(Source::Address)
            }
        });
        in_libraries.or_else(|| self.system.find(symbol).map(Source::Address))
    }

    fn record(&mut self, role: Role, section: Range<usize>) {
        match role {
            Role::Code(functions) => {
                for (symbol, offsets) in functions {
                    let at = |offset| section.start.saturating_add(offset);
                    self.functions.insert(at(offsets.start), (at(offsets.end), symbol));
                }
                self.code.push(section);
            }
            Role::Constructors(priority) => self.constructors.push((priority, section)),
            Role::Destructors(priority) => self.destructors.push((priority, section)),
        }
    }

    /// From now on, the signals that the JIT's [`Recovery`] covers no longer end the process.
    pub fn catch_signals(&self) {
        self.runner.catch_signals();
    }

    pub fn linked_objects(&self) -> &[LinkedObject] {
        &self.linked
    }

    /// After a crash or an overflow: the addresses of its `siginfo_t` and its `ucontext_t`.
    pub fn latest_fault(&self) -> [usize; 2] {
        self.runner.latest_fault()
    }

    /// Calls `entry`, after any constructors that have not run yet, and gives what it returns.
    pub fn call(&mut self, entry: Entry, arguments: &[CString]) -> Result<i32, Failure> {
        let in_order = |arrays: &mut Vec<(u32, Range<usize>)>| {
            arrays.sort_by_key(|&(priority, _)| priority);
            arrays.drain(..).map(|(_, array)| array).collect::<Vec<_>>()
        };
        let constructors = &in_order(&mut self.constructors);
        let destructors = &in_order(&mut self.destructors);
        let call = Call { main: entry.0, arguments, constructors, destructors, code: &self.code };
        // Only `link` makes an `Entry` or records a section, and the user has asked to run the code.
        match unsafe { self.runner.call(&call) } {
            orc::Ending::Returned(status) => Ok(status),
            orc::Ending::Interrupted => Err(Failure::Interrupted),
            orc::Ending::Crashed(signal) => Err(Failure::Crashed(signal)),
            orc::Ending::StackOverflow(instruction) => Err(Failure::StackOverflow {
                symbol: self.recursive_function(instruction).map(str::to_owned),
                stack_size: self.runner.stack_size(),
            }),
        }
    }

    /// The function with the most return addresses at the deep end of the stack. The one in which
    /// the stack ran out may be a bystander, and is blamed only if there are none.
    fn recursive_function(&self, instruction: usize) -> Option<&str> {
        let function_at = |address: usize| {
            let (_, (end, symbol)) = self.functions.range(..=address).next_back()?;
            (address < *end).then_some(symbol.as_str())
        };
        let mut counts = BTreeMap::<_, usize>::new();
        // After a call that never returns, the next address can be another function's.
        let calls = self.runner.deepest_words().into_iter().map(|word| word.wrapping_sub(1));
        for symbol in calls.filter_map(function_at) {
            *counts.entry(symbol).or_default() += 1;
        }
        let most = counts.into_iter().max_by_key(|&(_, count)| count);
        most.map(|(symbol, _)| symbol).or_else(|| function_at(instruction))
    }
}
