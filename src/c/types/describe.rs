//! Spells a type as C writes it, for a message.

use super::*;
use crate::diagnostic::abbreviate;

/// Past this many bytes, the rest of a type is `...`.
const LONGEST_DECLARATOR: usize = 200;
/// Past this depth, so is a parameter list.
const DEEPEST_PARAMETERS: u32 = 2;

impl Types {
    /// The type in backquotes.
    pub fn describe(&self, ty: TypeId) -> String {
        format!("`{}`", self.spell(ty, 0))
    }

    fn spell(&self, mut ty: TypeId, depth: u32) -> String {
        let mut declarator = String::new();
        let mut qualifiers = Qualifiers::NONE;
        let base = loop {
            let (inner, suffix) = match self.ir[ty] {
                _ if declarator.len() > LONGEST_DECLARATOR => break "...".to_owned(),
                Type::Const(target)
                | Type::Volatile(target)
                | Type::Restrict(target)
                | Type::Atomic(target) => {
                    qualifiers =
                        qualifiers.with(self.qualifiers(ty).without(self.qualifiers(target)));
                    ty = target;
                    continue;
                }
                Type::Pointer(pointee) | Type::Reference(pointee) => {
                    declarator = format!("*{qualifiers}{declarator}");
                    qualifiers = Qualifiers::NONE;
                    ty = pointee;
                    continue;
                }
                Type::Array { element, length: Some(length) } => (element, format!("[{length}]")),
                Type::Array { element, length: None } => (element, "[]".to_owned()),
                Type::VariableArray { element, .. } => (element, "[*]".to_owned()),
                Type::Function(ref it) => (it.result, self.spell_parameters(it, depth)),
                Type::Vector { element, length } => {
                    break format!("vector of {length} {}", self.spell(element, depth));
                }
                Type::Void => break "void".to_owned(),
                Type::Integer(width, sign) => break ir::integer_name(width, sign).to_owned(),
                Type::Floating(precision) => break precision.name().to_owned(),
                Type::Complex(precision) => break format!("_Complex {}", precision.name()),
                Type::Struct(id) => {
                    let ir::Struct { is_union, ref tag, .. } = self.ir.structs[id];
                    break tagged(if is_union { "union" } else { "struct" }, tag);
                }
                Type::Enum(id) => break tagged("enum", &self.ir.enums[id].tag),
                Type::Typedef { ref name, .. } => break abbreviate(name).into_owned(),
            };
            if declarator.starts_with('*') {
                declarator = format!("({})", declarator.trim_end());
            }
            declarator += &suffix;
            ty = inner;
        };
        let space = if declarator.starts_with(['*', '(']) { " " } else { "" };
        format!("{qualifiers}{base}{space}{}", declarator.trim_end())
    }

    fn spell_parameters(&self, signature: &Signature, depth: u32) -> String {
        const MOST_PARAMETERS: usize = 12;
        let count = if depth < DEEPEST_PARAMETERS { MOST_PARAMETERS } else { 0 };
        let shown = signature.parameters.iter().take(count);
        let mut parameters: Vec<_> = shown.map(|&ty| self.spell(ty, depth + 1)).collect();
        if signature.variadic || signature.parameters.len() > count {
            parameters.push("...".to_owned());
        } else if parameters.is_empty() && signature.is_prototyped {
            parameters.push("void".to_owned());
        }
        format!("({})", parameters.join(", "))
    }
}

fn tagged(keyword: &str, tag: &Option<String>) -> String {
    format!("{keyword} {}", tag.as_deref().map_or("{...}".into(), abbreviate))
}
