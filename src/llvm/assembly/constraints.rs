//! Turns gcc's constraints into LLVM's. It refuses what LLVM would crash on or ignore, and makes no
//! LLVM calls.

use super::registers;
use crate::ir::{Architecture, Assembly, AssemblyOperand, Operand, Scalar, TemplatePart, Types};

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the constraint `{0}` is not supported on this target")]
    UnknownConstraint(String),
    #[error("the constraint `{0}` cannot hold an operand of this type")]
    Unfit(String),
    #[error("the constraint `{0}` needs a constant")]
    NotConstant(String),
    #[error("the constraint `{0}` cannot be written to")]
    NotWritable(String),
    #[error("the input `{0}` must match one output in a register, of a like type")]
    Mismatched(String),
    #[error("there is no register `{0}` on this target")]
    UnknownRegister(String),
    #[error("the register `{0}` is needed for two things at once")]
    Conflict(String),
    #[error("the template names operand {0}, and there is none")]
    NoOperand(usize),
    #[error("the template has a modifier or a character that is not supported")]
    BadTemplate,
}

/// Where an operand goes.
pub struct Binding {
    /// In LLVM's notation.
    code: String,
    /// The scalar in its register or immediate; `None` if it is in memory.
    pub register: Option<Scalar>,
    /// The scalar that holds its own bytes, if one does. It is narrower than `register` where a
    /// wider operand shares the register.
    pub own: Option<Scalar>,
    /// For an output with `+`.
    pub is_also_read: bool,
}

pub struct Plan {
    pub outputs: Vec<Binding>,
    pub inputs: Vec<Binding>,
    /// The outputs, the inputs, the outputs that are also read, and the clobbers.
    pub constraints: String,
}

impl Plan {
    pub fn new(
        architecture: Architecture,
        types: &Types,
        assembly: &Assembly,
    ) -> Result<Self, Refusal> {
        check_template(assembly)?;
        let binder = Binder { architecture, types };
        let operands = || assembly.outputs.iter().chain(&assembly.inputs);
        let count = operands().map(|it| it.constraint.split(',').count()).max().unwrap_or(1);
        let mut choices = (0..count).map(|alternative| binder.bind_all(assembly, alternative));
        let first = choices.next().expect("there is an alternative");
        let mut plan = first.or_else(|refusal| choices.find_map(Result::ok).ok_or(refusal))?;

        let clobbered = assembly.clobbers.iter().map(|name| match name.as_str() {
            "memory" | "cc" => Ok(format!("{{{name}}}")),
            _ => binder.register(name),
        });
        let clobbered = clobbered.collect::<Result<Vec<_>, _>>()?;
        check_registers(&plan, &clobbered)?;
        let read = plan.outputs.iter().enumerate().filter(|(_, output)| output.is_also_read);
        let read =
            read.map(
                |(index, it)| {
                    if it.register.is_some() { index.to_string() } else { it.code.clone() }
                },
            );
        let outputs = plan.outputs.iter().map(|output| format!("={}", output.code));
        let mut codes: Vec<_> =
            outputs.chain(plan.inputs.iter().map(|it| it.code.clone())).chain(read).collect();
        codes.extend(clobbered.iter().map(|code| format!("~{code}")));
        if architecture == Architecture::X86_64 {
            // gcc takes every statement to change these.
            codes.push("~{dirflag},~{fpsr},~{flags}".to_owned());
        }
        plan.constraints = codes.join(",");
        Ok(plan)
    }
}

fn check_template(assembly: &Assembly) -> Result<(), Refusal> {
    let count = assembly.outputs.len() + assembly.inputs.len();
    assembly.template.iter().try_for_each(|part| match *part {
        TemplatePart::Operand { index, .. } if index >= count => Err(Refusal::NoOperand(index)),
        TemplatePart::Operand { modifier: Some(letter), .. } if !letter.is_ascii_alphabetic() => {
            Err(Refusal::BadTemplate)
        }
        TemplatePart::Text(ref text) if text.contains('\0') => Err(Refusal::BadTemplate),
        _ => Ok(()),
    })
}

/// No named register may hold two outputs or two inputs, or be an operand and a clobber.
fn check_registers(plan: &Plan, clobbered: &[String]) -> Result<(), Refusal> {
    for bindings in [&plan.outputs, &plan.inputs] {
        let codes = bindings.iter().map(|binding| binding.code.trim_start_matches('&'));
        // An x87 input is named among the clobbers to say that the statement pops it.
        let named = codes.filter(|code| {
            code.starts_with('{') && !code.starts_with("{@") && !code.starts_with("{st")
        });
        let mut taken: Vec<_> = clobbered.iter().map(String::as_str).collect();
        for code in named {
            if taken.contains(&code) {
                return Err(Refusal::Conflict(code.trim_matches(['{', '}']).to_owned()));
            }
            taken.push(code);
        }
    }
    Ok(())
}

/// What one letter of a constraint allows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Integers,
    /// SSE or the like. Their registers hold integers too.
    Floats,
    X87,
    Memory,
    Immediate,
    /// The truth of a condition, for an output.
    Flag,
}

impl Class {
    fn holds(self, scalar: Scalar, architecture: Architecture) -> bool {
        match self {
            Class::Integers => scalar.size() <= 8,
            Class::Floats if architecture == Architecture::RiscV64 => {
                matches!(scalar, Scalar::F32 | Scalar::F64)
            }
            Class::Floats => scalar.size() >= 4 && scalar != Scalar::F80,
            Class::X87 => matches!(scalar, Scalar::F32 | Scalar::F64 | Scalar::F80),
            Class::Immediate => !scalar.is_float() && scalar.size() <= 8,
            Class::Flag => !scalar.is_float() && scalar != Scalar::Pointer && scalar.size() <= 8,
            Class::Memory => false,
        }
    }
}

struct Binder<'a> {
    architecture: Architecture,
    types: &'a Types,
}

impl Binder<'_> {
    fn bind_all(&self, assembly: &Assembly, alternative: usize) -> Result<Plan, Refusal> {
        let outputs = assembly.outputs.iter().map(|output| self.bind(output, alternative, true));
        let mut outputs = outputs.collect::<Result<Vec<_>, _>>()?;
        let mut inputs = Vec::new();
        for input in &assembly.inputs {
            let text = choose(&input.constraint, alternative).trim_start_matches('%');
            let Ok(index) = text.parse::<usize>() else {
                inputs.push(self.bind(input, alternative, false)?);
                continue;
            };
            let code = index.to_string();
            let is_free = inputs.iter().all(|earlier: &Binding| earlier.code != code);
            let own = self.scalar(input);
            let output = outputs.get_mut(index).filter(|output| is_free && !output.is_also_read);
            let register = output.zip(own).and_then(|(output, own)| share(output, own));
            let register = register.ok_or_else(|| Refusal::Mismatched(input.constraint.clone()))?;
            inputs.push(Binding { code, register: Some(register), own, is_also_read: false });
        }
        Ok(Plan { outputs, inputs, constraints: String::new() })
    }

    /// A small aggregate goes in a register as an integer.
    fn scalar(&self, operand: &AssemblyOperand) -> Option<Scalar> {
        self.types
            .scalar(operand.ty)
            .or_else(|| Scalar::integer(self.types.layout(operand.ty)?.size))
    }

    /// Where there is a choice it takes a register, since LLVM would always take memory.
    fn bind(
        &self,
        operand: &AssemblyOperand,
        alternative: usize,
        is_output: bool,
    ) -> Result<Binding, Refusal> {
        let whole = || operand.constraint.clone();
        let text = choose(&operand.constraint, alternative);
        let options =
            self.options(text, is_output).ok_or_else(|| Refusal::UnknownConstraint(whole()))??;
        let own = self.scalar(operand);
        let is_also_read = operand.constraint.contains('+') && is_output;
        let allows = |wanted| options.iter().any(|&(class, _)| class == wanted);
        let fits = |&&(class, ref code): &&(Class, String)| {
            let is_usable = match class {
                Class::Immediate => !is_output && !matches!(operand.value, Operand::Float(..)),
                Class::Flag => is_output && !is_also_read,
                // An output must say where on the x87's stack it is left.
                Class::X87 => !is_output || code != "f",
                _ => true,
            };
            is_usable
                && !operand.is_in_memory
                && own.is_some_and(|own| class.holds(own, self.architecture))
        };
        let mut fitting: Vec<_> = options.iter().filter(fits).collect();
        // A value that only the optimiser can make constant is left to it, if nothing else will do.
        let is_constant = !matches!(operand.value, Operand::Temp(_));
        if !is_constant && allows(Class::Memory) {
            fitting.retain(|(class, _)| *class != Class::Immediate);
        }
        if !fitting.is_empty() {
            let early = if is_output && text.contains('&') { "&" } else { "" };
            let code = fitting.iter().fold(early.to_owned(), |code, (_, more)| code + more);
            return Ok(Binding { code, register: own, own, is_also_read });
        }
        match options.iter().find(|(class, _)| *class == Class::Memory) {
            Some((_, code)) => {
                Ok(Binding { code: format!("*{code}"), register: None, own, is_also_read })
            }
            None if is_output && (allows(Class::Immediate) || allows(Class::X87)) => {
                Err(Refusal::NotWritable(whole()))
            }
            None if allows(Class::Immediate) => Err(Refusal::NotConstant(whole())),
            None => Err(Refusal::Unfit(whole())),
        }
    }

    /// What one alternative allows, each with LLVM's code for it; `None` if a letter is unknown.
    fn options(
        &self,
        text: &str,
        is_output: bool,
    ) -> Option<Result<Vec<(Class, String)>, Refusal>> {
        let mut rest = text.trim_start_matches(['=', '+', '&', '%']);
        if let Some(name) = rest.strip_prefix('{') {
            let name = name.strip_suffix('}')?;
            let holding = registers::find(self.architecture, name)
                .filter(|(class, _)| *class != Class::Memory);
            let named = holding.ok_or_else(|| Refusal::UnknownRegister(name.to_owned()));
            return Some(named.map(|(class, name)| vec![(class, format!("{{{name}}}"))]));
        }
        if let Some(condition) = rest.strip_prefix("@cc") {
            let is_known = is_output && registers::is_condition(self.architecture, condition);
            return is_known.then(|| Ok(vec![(Class::Flag, format!("{{{rest}}}"))]));
        }
        let mut options = Vec::new();
        // These only weigh one alternative against another, or were dealt with above.
        while let Some(next) = Some(rest.trim_start_matches(['&', '%', '?', '!', '*', ' ']))
            .filter(|it| !it.is_empty())
        {
            let (letters, meanings) = registers::constraint(self.architecture, next)?;
            options.extend(meanings);
            rest = &next[letters..];
        }
        (!options.is_empty()).then_some(Ok(options))
    }

    fn register(&self, name: &str) -> Result<String, Refusal> {
        let found = registers::find(self.architecture, name);
        found
            .map(|(_, name)| format!("{{{name}}}"))
            .ok_or_else(|| Refusal::UnknownRegister(name.to_owned()))
    }
}

/// One of the alternatives between commas.
fn choose(constraint: &str, alternative: usize) -> &str {
    constraint.split(',').nth(alternative).unwrap_or(constraint)
}

/// Widens the register of `output` for an input that shares it, and gives the scalar in it.
fn share(output: &mut Binding, input: Scalar) -> Option<Scalar> {
    let held = output.register.filter(|held| held.is_float() == input.is_float())?;
    let is_possible =
        !output.code.contains('@') && (input == held || input.size() <= 8 || held == Scalar::F80);
    let wider = if input.size() > held.size() { input } else { held };
    is_possible.then(|| *output.register.insert(wider))
}
