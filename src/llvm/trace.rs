//! What the passes did to a build with `DebugOptions::number_operations`: which one removed each
//! operation, which lost each variable, and what they remarked.
//!
//! In such a build a file's name is the number of a module, and a line the number of an operation.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ffi::{Listener, RawRemark, Sighting};

/// The passes whose remarks are kept, and whether they are kept where the pass did nothing. The
/// others remark on each instruction that they touch.
const REMARKED: [(&str, bool); 7] = [
    ("inline", true),
    ("loop-vectorize", true),
    ("slp-vectorizer", false),
    ("loop-unroll", false),
    ("loop-idiom", false),
    ("loop-delete", false),
    ("tailcallelim", false),
];

/// Remarks that nearly every call would get.
const TRIVIAL_REMARKS: [&str; 3] = ["NoDefinition", "tailcall", "tailcall-readnone"];

/// It keeps a value only until the last instruction that needs it.
pub const REGISTER_ALLOCATION: &str = "register allocation";

/// It prunes a body as it copies it, so what it leaves out is never seen in the caller.
pub const INLINER: &str = "InlinerPass";

pub type Pass = Rc<str>;

/// Names a function by its module and its name in the source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionName {
    pub module: usize,
    pub name: Rc<str>,
}

/// Names a variable by the function that declares it, and the number of its local.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VariableName {
    pub function: Rc<str>,
    pub number: u32,
}

#[derive(Debug, Default)]
pub struct Trace {
    pub functions: FxHashMap<FunctionName, FunctionTrace>,
    /// Counts sightings.
    clock: u64,
    names: FxHashSet<Rc<str>>,
}

/// What happened in one function, and so to whatever was inlined into it.
#[derive(Debug, Default)]
pub struct FunctionTrace {
    /// The operations that it has now, in order.
    pub operations: Vec<u32>,
    /// Those that it had, and has no longer.
    pub removals: FxHashMap<u32, Removal>,
    /// Those with an instruction that has lost its location, and the first pass to take one.
    pub moves: FxHashMap<u32, Pass>,
    /// Those for which a pass made a `select`.
    pub selects: FxHashMap<u32, Pass>,
    pub variables: FxHashMap<VariableName, VariableTrace>,
    pub remarks: Vec<Remark>,
    unlocated: u32,
}

#[derive(Clone, Debug)]
pub struct Removal {
    pub pass: Pass,
    /// A later removal has a greater one.
    pub time: u64,
    /// The operation whose instruction took its place.
    pub survivor: Option<u32>,
    /// Another instruction may do its work: the pass made some with no location, or it works on
    /// machine code, where replacements are not followed.
    pub may_be_merged: bool,
}

#[derive(Debug, Default)]
pub struct VariableTrace {
    /// The pass that took its last value.
    pub lost_by: Option<Loss>,
    /// The passes that took some of its values.
    pub interrupted_by: Vec<Loss>,
    /// The time at which it first had a value.
    pub first_seen: u64,
    values: u32,
    gaps: u32,
    last_seen: u64,
}

#[derive(Clone, Debug)]
pub struct Loss {
    pub pass: Pass,
    pub time: u64,
    pub is_in_machine_code: bool,
}

#[derive(Debug)]
pub struct Remark {
    /// As `-Rpass` names it: `inline`.
    pub pass: Pass,
    /// 0 if it has none.
    pub operation: u32,
    pub is_success: bool,
    pub message: String,
}

/// Each target has its own name for the first two.
fn plain_name(pass: &str) -> &str {
    match pass {
        _ if pass.ends_with("Instruction Selection") => "instruction selection",
        _ if pass.ends_with("Register Allocator") => REGISTER_ALLOCATION,
        // The inliner erases the functions that it has made unused just before this runs.
        _ if pass.contains("ShouldNotRunFunctionPasses") => INLINER,
        _ => pass,
    }
}

impl Trace {
    fn intern(&mut self, name: &str) -> Rc<str> {
        if let Some(known) = self.names.get(name) {
            return known.clone();
        }
        let name: Rc<str> = name.into();
        self.names.insert(name.clone());
        name
    }

    /// `None` for the runtime, which is in no file.
    fn function(&mut self, file: &str, name: &str) -> Option<&mut FunctionTrace> {
        let name = FunctionName { module: file.parse().ok()?, name: self.intern(name) };
        Some(self.functions.entry(name).or_default())
    }
}

impl Listener for Trace {
    fn sighting(&mut self, sighting: &Sighting) {
        self.clock += 1;
        let time = self.clock;
        let pass = self.intern(plain_name(&sighting.pass.text()));
        let names = sighting.variables.iter().map(|records| VariableName {
            function: self.intern(&records.function.text()),
            number: records.line,
        });
        let names = names.collect();
        if let Some(function) = self.function(&sighting.file.text(), &sighting.function.text()) {
            function.update_operations(sighting, &pass, time);
            let loss = Loss { pass, time, is_in_machine_code: sighting.is_machine_code };
            function.update_variables(sighting, names, &loss);
        }
    }

    fn remark(&mut self, remark: &RawRemark) {
        let pass = self.intern(&remark.pass.text());
        let is_wanted = remark.is_success || REMARKED.contains(&(&pass, true));
        if is_wanted
            && !TRIVIAL_REMARKS.contains(&&*remark.name.text())
            && let Some(function) = self.function(&remark.file.text(), &remark.function.text())
        {
            function.remarks.push(Remark {
                pass,
                operation: remark.line,
                is_success: remark.is_success,
                message: remark.message.text().into_owned(),
            });
        }
    }

    fn wants_remarks(&self, pass: &[u8]) -> bool {
        REMARKED.iter().any(|(name, _)| name.as_bytes() == pass)
    }
}

impl FunctionTrace {
    fn update_operations(&mut self, sighting: &Sighting, pass: &Pass, time: u64) {
        let may_be_merged = sighting.is_machine_code || sighting.unlocated > self.unlocated;
        self.unlocated = sighting.unlocated;
        let survivors: FxHashMap<_, _> =
            sighting.merges.iter().map(|merge| (merge.from, merge.into)).collect();
        let before = std::mem::replace(&mut self.operations, sighting.lines.to_vec());
        let mut now = self.operations.iter().peekable();
        for operation in before {
            while let Some(gained) = now.next_if(|&&it| it < operation) {
                self.removals.remove(gained);
            }
            if now.next_if_eq(&&operation).is_none() {
                let survivor = survivors.get(&operation).copied();
                let removal = Removal { pass: pass.clone(), time, survivor, may_be_merged };
                self.removals.insert(operation, removal);
            }
        }
        for gained in now {
            self.removals.remove(gained);
        }
        for &operation in sighting.moved.iter() {
            self.moves.entry(operation).or_insert_with(|| pass.clone());
        }
        for &operation in sighting.selects.iter().filter(|_| !pass.is_empty()) {
            self.selects.entry(operation).or_insert_with(|| pass.clone());
        }
    }

    fn update_variables(&mut self, sighting: &Sighting, names: Vec<VariableName>, loss: &Loss) {
        let time = loss.time;
        for (name, records) in names.into_iter().zip(sighting.variables.iter()) {
            if records.values == 0 {
                continue;
            }
            let unseen = || VariableTrace { first_seen: time, ..VariableTrace::default() };
            let variable = self.variables.entry(name).or_insert_with(unseen);
            // The register allocator takes all records out while it works, and puts them back.
            let was_away = variable.lost_by.take().is_some();
            // A pass that copies code copies gaps, but values too.
            let has_new_gap = records.gaps > variable.gaps && records.values <= variable.values;
            if has_new_gap && !was_away {
                variable.interrupted_by.push(loss.clone());
            }
            variable.values = records.values;
            variable.gaps = records.gaps;
            variable.last_seen = time;
        }
        for variable in self.variables.values_mut().filter(|it| it.last_seen < time) {
            variable.lost_by.get_or_insert_with(|| loss.clone());
        }
    }
}
