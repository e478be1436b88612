//! The module that items are lowered into, and what the program's names and types are in it.

use rustc_hash::FxHashMap;

use crate::ir::runtime::{self, Helper, Routine, Runtime};
use crate::ir::{self, *};
use crate::kaleidoscope::declarations::{DeclarationId, Declarations, VariableId};
use crate::kaleidoscope::types::{self, Ty};
use crate::source::FileId;
use crate::support::{Id, with_stack};

/// What a call must do about errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raises {
    Never,
    /// It may return because of one that a `try` is waiting for.
    Maybe,
    /// It is in another object, and cannot hand on one that a function raises beneath it.
    Beneath,
}

#[derive(Clone, Copy)]
pub struct Callee {
    pub id: FunctionId,
    pub raises: Raises,
}

pub struct Output {
    pub module: Module,
    pub runtime: Runtime,
    /// Whether the program has, or may yet get, a `try`.
    pub can_catch: bool,
    /// An item's functions and globals are put here before it is lowered.
    pub functions: FxHashMap<DeclarationId, Callee>,
    pub globals: FxHashMap<VariableId, GlobalId>,
    structs: FxHashMap<types::StructId, TypeId>,
    report: Option<FunctionId>,
}

impl Output {
    pub fn new(files: Vec<FileId>, can_catch: bool) -> Self {
        Self {
            module: Module::new(Language::Kaleidoscope, files),
            runtime: Runtime::default(),
            can_catch,
            functions: FxHashMap::default(),
            globals: FxHashMap::default(),
            structs: FxHashMap::default(),
            report: None,
        }
    }

    pub fn helper(&mut self, helper: Helper) -> FunctionId {
        self.runtime.helper(&mut self.module, helper)
    }

    pub fn text(&mut self, text: &str) -> GlobalId {
        self.runtime.text(&mut self.module, text)
    }

    /// The call that reports `number` as the value of a top-level expression.
    pub fn report(&mut self, number: Operand) -> Op {
        let report = *self.report.get_or_insert_with(|| {
            let id = self.module.functions.push(Routine::Report.declaration());
            runtime::define(&mut self.module, id, Routine::Report);
            id
        });
        Op::uniform_call(report, TypeId::DOUBLE, [number])
    }

    /// Adds a function without its body.
    ///
    /// The lengths of its arrays follow all the other arguments. So a function in C, which may
    /// ignore arguments at the end, can take them or leave them.
    pub fn declare_function(
        &mut self,
        known: &Declarations,
        id: DeclarationId,
        symbol: String,
    ) -> FunctionId {
        let declaration = &known.table[id];
        let written = declaration.known_signature();
        let mut parameters: Vec<_> =
            written.parameters.iter().map(|&ty| self.passed_type(&known.types, ty)).collect();
        for &ty in &written.parameters {
            let lengths = (0..known.types.open_lengths(ty)).map(|_| self.ty(&known.types, Ty::Int));
            parameters.extend(lengths);
        }
        let signature = Signature::fixed(parameters, self.ty(&known.types, written.result));
        self.module.functions.push(Function {
            symbol,
            span: declaration.definition.or(Some(declaration.span)),
            ..Function::declaration(&declaration.name, signature)
        })
    }

    /// Adds a global without its contents.
    pub fn declare_global(
        &mut self,
        known: &Declarations,
        id: VariableId,
        symbol: String,
    ) -> GlobalId {
        let declaration = &known.globals[id];
        let global = GlobalId::new(self.module.globals.len());
        let words = 1..=known.types.open_lengths(declaration.ty) as u32;
        let lengths: Vec<_> = words.map(|word| Length::Global { global, word }).collect();
        let ty = self.type_with(&known.types, declaration.ty, &lengths);
        let name = declaration.name.clone();
        let variable = Some(GlobalVariable { name, span: declaration.span, owner: None });
        self.globals.insert(id, global);
        self.module.globals.push(Global { variable, ..Global::declaration(symbol, ty) })
    }

    /// The type of an argument for a parameter of type `ty`.
    pub fn passed_type(&mut self, types: &types::Types, ty: Ty) -> TypeId {
        let passed = match types.open_lengths(ty) {
            _ if !ty.is_aggregate() => return self.ty(types, ty),
            0 => Type::Reference(self.ty(types, ty)),
            _ => Type::Pointer(self.ty(types, types.base(ty))),
        };
        self.module.types.intern(passed)
    }

    /// `ty` has no length that is known only at run time.
    #[inline]
    pub fn ty(&mut self, types: &types::Types, ty: Ty) -> TypeId {
        if ty == Ty::Double { TypeId::DOUBLE } else { self.type_with(types, ty, &[]) }
    }

    /// `open` says where each length is that is known only at run time.
    pub fn type_with(&mut self, types: &types::Types, ty: Ty, open: &[Length]) -> TypeId {
        if ty.is_aggregate() {
            self.runtime.reserve(&["memcpy", "memmove", "memset"]);
        }
        let mut element = self.base_type(types, types.base(ty));
        let mut open = open.iter().copied();
        for &length in types.lengths(ty).iter().rev() {
            element = self.module.types.intern(match length {
                Some(_) => Type::Array { element, length },
                None => Type::VariableArray { element, length: open.next_back() },
            });
        }
        element
    }

    /// Typedefs give debuggers the names that the source uses.
    fn base_type(&mut self, types: &types::Types, ty: Ty) -> TypeId {
        let pool = &mut self.module.types;
        let target = match ty {
            Ty::Double => return TypeId::DOUBLE,
            Ty::Void => return TypeId::VOID,
            Ty::Bool => return pool.intern(Type::Integer(Width::Bool, Signedness::Unsigned)),
            Ty::Struct(id) => return self.struct_type(types, id),
            Ty::Int => pool.holder(Scalar::I64),
            Ty::CInt => TypeId::INT,
            Ty::String => {
                let character = pool.intern(Type::Integer(Width::PlainChar, Signedness::Signed));
                let constant = pool.intern(Type::Const(character));
                pool.intern(Type::Pointer(constant))
            }
            other => unreachable!("nothing is stored as {other:?}"),
        };
        pool.intern(Type::Typedef {
            name: types.spell(ty),
            span: None,
            target,
            is_local: false,
            align: None,
        })
    }

    fn struct_type(&mut self, types: &types::Types, id: types::StructId) -> TypeId {
        if let Some(&known) = self.structs.get(&id) {
            return known;
        }
        let types::Struct { name, span, fields, layout, .. } = &types.structs[id];
        let member = |field: &types::Field| Member {
            name: field.name.clone(),
            span: Some(field.span),
            ty: with_stack(|| self.ty(types, field.ty)),
            offset: field.offset,
            bits: None,
        };
        let members = fields.iter().map(member).collect();
        let span = Some(*span);
        let pool = &mut self.module.types;
        let structure = pool.structs.push(ir::Struct {
            is_union: false,
            tag: Some(name.clone()),
            span,
            is_local: false,
            definition: Some(StructDefinition {
                members,
                layout: *layout,
                natural_align: layout.align,
            }),
        });
        let target = pool.intern(Type::Struct(structure));
        let named = pool.intern(Type::Typedef {
            name: name.clone(),
            span,
            target,
            is_local: false,
            align: None,
        });
        self.structs.insert(id, named);
        named
    }
}
