//! GNU C's `asm` statements. The back end checks what depends on the target.

use super::*;
use crate::c::typed::{Assembly, AssemblyOperand};
use crate::ir::{Architecture, Scalar, TemplatePart};

/// The same as gcc's.
const MAX_OPERANDS: usize = 30;

impl Checker<'_> {
    pub(super) fn assembly_outside_functions(&mut self, text: ExpressionId) {
        if let Some(words) = self.words(text) {
            self.env.assembly.push((words, self.span_of(text)));
        }
    }

    pub(super) fn assembly(&mut self, written: &ast::Assembly) -> Checked<Assembly> {
        let span = self.span_of(written.template);
        let text = self.words(written.template)?;
        let operands = written.outputs.iter().chain(&written.inputs);
        let names: Vec<_> = operands.map(|it| it.name.map(|name| &self.names[name.name])).collect();
        if names.len() > MAX_OPERANDS {
            return self.fail(
                "invalid-assembly",
                span,
                format!("an `asm` has at most {MAX_OPERANDS} operands"),
            );
        }
        let has_dialects = self.env.types.target.architecture == Architecture::X86_64;
        let template = match written.is_extended {
            true => {
                Template { rest: &text, names: &names, has_dialects, parts: Vec::new() }.parse()
            }
            false => Ok(vec![TemplatePart::Text(text.clone())]),
        };
        let template = template.map_or_else(|error| self.report(error.at(span)), Some)?;
        let outputs = written
            .outputs
            .iter()
            .map(|it| self.output_operand(it))
            .collect::<Checked<Vec<_>>>()?;
        let output_names = &names[..outputs.len()];
        let inputs = written
            .inputs
            .iter()
            .map(|it| self.input_operand(it, output_names))
            .collect::<Checked<_>>()?;
        let clobbers = written.clobbers.iter().map(|&it| self.words(it)).collect::<Checked<_>>()?;
        let is_volatile = written.is_volatile || outputs.is_empty();
        Some(Assembly { template, outputs, inputs, clobbers, is_volatile })
    }

    fn output_operand(&mut self, operand: &ast::AssemblyOperand) -> Checked<AssemblyOperand> {
        let constraint = self.words(operand.constraint)?;
        if !constraint.contains(['=', '+']) {
            let message = "the constraint of an output needs `=` or `+`";
            return self.fail("invalid-assembly", self.span_of(operand.constraint), message);
        }
        // An operand in memory may be a whole array, and need not be changed at all.
        let node = match self.allows_only_memory(&constraint) {
            true => self.expression(operand.value)?,
            false => self.modifiable(operand.value)?,
        };
        self.fitted_operand(constraint, node, true)
    }

    fn input_operand(
        &mut self,
        operand: &ast::AssemblyOperand,
        outputs: &[Option<&str>],
    ) -> Checked<AssemblyOperand> {
        let span = self.span_of(operand.constraint);
        let mut constraint = self.words(operand.constraint)?;
        if let Some(name) = constraint.strip_prefix('[').and_then(|it| it.strip_suffix(']'))
            && let Some(position) = outputs.iter().position(|&it| it == Some(name))
        {
            constraint = position.to_string();
        }
        let is_tied_to_nothing = constraint.parse().is_ok_and(|it: usize| it >= outputs.len());
        if constraint.contains(['=', '+', '[']) || is_tied_to_nothing {
            return self.fail("invalid-assembly", span, "this is not a constraint for an input");
        }
        let node = self.expression(operand.value)?;
        self.fitted_operand(constraint, node, false)
    }

    /// Decides whether an operand goes by value or by address.
    fn fitted_operand(
        &mut self,
        mut constraint: String,
        mut node: NodeId,
        is_output: bool,
    ) -> Checked<AssemblyOperand> {
        let Node { kind, ty, span, is_lvalue, .. } = *self.node(node);
        let class = self.class(node);
        let is_aggregate = matches!(class, Class::Struct(_) | Class::Complex(_));
        let is_in_memory = self.allows_only_memory(&constraint)
            || (is_aggregate && constraint.contains(['m', 'g']));
        if (is_output || is_in_memory) && matches!(kind, NodeKind::BitField(..)) {
            return self.refuse(span, "a bit-field as this operand of `asm` is");
        }
        if is_in_memory && !is_lvalue {
            return self.fail("not-an-lvalue", span, "an operand in memory must be an object");
        }
        if is_aggregate && !is_in_memory {
            // A register holds its bytes.
            let size = self.complete(ty, span, "this operand")?.size;
            let integer = self.env.types.integer_of_size(size, ir::Signedness::Unsigned);
            let integer = integer.filter(|_| size <= Scalar::I64.size());
            let integer =
                integer.or_else(|| self.refuse(span, "a struct of this size in a register is"))?;
            let address = self.address_as(node, integer);
            self.env.tree.nodes[address].access.is_unaligned = true;
            node = self.dereference(address, span)?;
        }
        if !is_output && !is_in_memory {
            node = self.value_of(node)?;
            self.require(node, Class::is_simple, "a number or a pointer")?;
        }
        if let NodeKind::Local(local) = kind
            && let Some(register) = self.function.as_ref()?.registers.get(&local)
            && !is_in_memory
            && !constraint.starts_with(|it: char| it.is_ascii_digit())
        {
            constraint.retain(|it| "=+&".contains(it));
            constraint += &format!("{{{register}}}");
        }
        Some(AssemblyOperand { constraint, is_in_memory, node })
    }

    fn allows_only_memory(&self, constraint: &str) -> bool {
        let letters = match self.env.types.target.architecture {
            Architecture::X86_64 => "moV<>",
            Architecture::AArch64 => "moV<>Q",
            Architecture::RiscV64 => "moV<>A",
        };
        let mut choices = constraint.chars().filter(|&it| !"=+&%,?!* ".contains(it)).peekable();
        choices.peek().is_some() && choices.all(|it| letters.contains(it))
    }
}

enum TemplateError {
    UnknownOperand,
    StrayPercent,
    Label,
}

impl TemplateError {
    fn at(self, span: Span) -> Diagnostic {
        let message = match self {
            TemplateError::UnknownOperand => "this template names an operand that the `asm` lacks",
            TemplateError::StrayPercent => "a `%` in this template names no operand: write `%%`",
            TemplateError::Label => return unsupported(span, "`asm goto` is"),
        };
        Diagnostic::error("invalid-assembly", span, message)
    }
}

/// Reads the template of an `asm` that has operands.
struct Template<'a> {
    rest: &'a str,
    names: &'a [Option<&'a str>],
    /// `{movl|mov}` gives a spelling for each dialect of x86 assembly. The first is used.
    has_dialects: bool,
    parts: Vec<TemplatePart>,
}

impl Template<'_> {
    fn parse(mut self) -> Result<Vec<TemplatePart>, TemplateError> {
        let mut is_in_braces = false;
        while let Some(character) = self.take() {
            match character {
                '%' => self.directive()?,
                '{' if self.has_dialects => is_in_braces = true,
                '}' if is_in_braces => is_in_braces = false,
                '|' if is_in_braces => self.rest = self.rest.trim_start_matches(|it| it != '}'),
                _ => self.push(character),
            }
        }
        Ok(self.parts)
    }

    fn take(&mut self) -> Option<char> {
        let first = self.rest.chars().next()?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }

    fn push(&mut self, character: char) {
        match self.parts.last_mut() {
            Some(TemplatePart::Text(text)) => text.push(character),
            _ => self.parts.push(TemplatePart::Text(character.into())),
        }
    }

    /// What follows a `%`.
    fn directive(&mut self) -> Result<(), TemplateError> {
        let modifier = match self.rest.chars().next() {
            Some(literal @ ('%' | '{' | '|' | '}')) => {
                self.take();
                self.push(literal);
                return Ok(());
            }
            Some('=') => {
                self.take();
                self.parts.push(TemplatePart::Unique);
                return Ok(());
            }
            Some(letter) if letter.is_ascii_alphabetic() => self.take(),
            _ => None,
        };
        let index = self.operand()?;
        if modifier == Some('l') {
            return Err(TemplateError::Label);
        }
        let index =
            index.filter(|&it| it < self.names.len()).ok_or(TemplateError::UnknownOperand)?;
        self.parts.push(TemplatePart::Operand { index, modifier });
        Ok(())
    }

    fn operand(&mut self) -> Result<Option<usize>, TemplateError> {
        if let Some((name, rest)) = self.rest.strip_prefix('[').and_then(|it| it.split_once(']')) {
            self.rest = rest;
            return Ok(self.names.iter().position(|&it| it == Some(name)));
        }
        let rest = self.rest.trim_start_matches(|it: char| it.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        if digits.is_empty() { Err(TemplateError::StrayPercent) } else { Ok(digits.parse().ok()) }
    }
}
