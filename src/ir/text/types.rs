//! Types, which read from left to right: `*[4]const char` points at four constant `char`s.

use rustc_hash::FxHashSet;

use super::*;
use crate::support::with_stack;

/// The named types that the text has used. Only they are defined, since headers bring many more.
#[derive(Default)]
pub struct Mentioned {
    in_order: Vec<TypeId>,
    all: FxHashSet<TypeId>,
}

impl Printer<'_> {
    pub fn ty(&mut self, id: TypeId) -> String {
        let types = &self.module.types;
        let is_named = matches!(types[id], Type::Struct(_) | Type::Enum(_) | Type::Typedef { .. });
        if is_named && self.mentioned.all.insert(id) {
            self.mentioned.in_order.push(id);
        }
        let tagged = |keyword, tag: &Option<String>, number| match tag {
            Some(tag) => format!("{keyword} {}", name(tag)),
            None => format!("{keyword} #{number}"),
        };
        with_stack(|| match types[id] {
            Type::Void => "void".to_owned(),
            Type::Integer(width, signedness) => integer_name(width, signedness).to_owned(),
            Type::Floating(precision) => precision.name().to_owned(),
            Type::Complex(precision) => format!("complex {}", precision.name()),
            Type::Pointer(target) => format!("*{}", self.ty(target)),
            Type::Reference(target) => format!("&{}", self.ty(target)),
            Type::Array { element, length: Some(length) } => {
                format!("[{length}]{}", self.ty(element))
            }
            Type::Array { element, length: None } => format!("[]{}", self.ty(element)),
            Type::VariableArray { element, length: Some(Length::Local(_, length)) } => {
                format!("[local{}]{}", length.index(), self.ty(element))
            }
            Type::VariableArray { element, length: Some(Length::Global { word, .. }) } => {
                format!("[word{word}]{}", self.ty(element))
            }
            Type::VariableArray { element, length: None } => format!("[*]{}", self.ty(element)),
            Type::Vector { element, length } => format!("<{length}>{}", self.ty(element)),
            Type::Function(ref signature) => format!("function{}", self.signature(signature)),
            Type::Struct(id) => {
                let Struct { is_union, ref tag, .. } = types.structs[id];
                tagged(if is_union { "union" } else { "struct" }, tag, id.index())
            }
            Type::Enum(id) => tagged("enum", &types.enums[id].tag, id.index()),
            Type::Typedef { name: ref text, .. } => name(text),
            Type::Const(target) => format!("const {}", self.ty(target)),
            Type::Volatile(target) => format!("volatile {}", self.ty(target)),
            Type::Restrict(target) => format!("restrict {}", self.ty(target)),
            Type::Atomic(target) => format!("atomic {}", self.ty(target)),
        })
    }

    pub fn signature(&mut self, signature: &Signature) -> String {
        let mut parameters: Vec<_> = signature.parameters.iter().map(|&ty| self.ty(ty)).collect();
        parameters.extend(signature.variadic.then(|| "...".to_owned()));
        let mark = if signature.is_prototyped { "" } else { "?" };
        format!("({}){mark} -> {}", parameters.join(", "), self.ty(signature.result))
    }

    /// Defines each type that has been mentioned, or that these definitions mention.
    pub fn type_definitions(&mut self) -> fmt::Result {
        let mut next = 0;
        while let Some(&id) = self.mentioned.in_order.get(next) {
            let gap = if next == 0 { "\n" } else { "" };
            let own = self.ty(id);
            let definition = self.definition(id);
            writeln!(self.text, "{gap}type {own}{definition}")?;
            next += 1;
        }
        Ok(())
    }

    fn definition(&mut self, id: TypeId) -> String {
        let types = &self.module.types;
        match types[id] {
            Type::Typedef { target, align, .. } => {
                format!(" = {}{}", self.ty(target), alignment(align))
            }
            Type::Enum(id) => format!(" = {}", self.ty(types.enums[id].underlying)),
            Type::Struct(id) if let Some(definition) = &types.structs[id].definition => {
                let Layout { size, align } = definition.layout;
                let members: String =
                    definition.members.iter().map(|member| self.member(member)).collect();
                format!(" size {size} align {align} {{\n{members}}}")
            }
            _ => String::new(),
        }
    }

    fn member(&mut self, member: &Member) -> String {
        let bits = member.bits.map(|Bits { start, width }| format!(" bit {start} width {width}"));
        format!(
            "  {}: {} at {}{}\n",
            name(&member.name),
            self.ty(member.ty),
            member.offset,
            bits.unwrap_or_default()
        )
    }
}
