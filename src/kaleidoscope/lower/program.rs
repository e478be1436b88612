//! Makes the module of a whole program: its functions, its globals, its entry point and its runtime.

use super::{Callee, Checked, Draft, Output};
use crate::diagnostic::Diagnostic;
use crate::ir::runtime::{self, Helper};
use crate::ir::*;
use crate::kaleidoscope::ast::{ExprKind, Item, ItemKind, VarBinding};
use crate::kaleidoscope::declarations::{DeclarationId, Declarations, VariableId};
use crate::kaleidoscope::propagation::Propagation;
use crate::kaleidoscope::resolve::{Declared, Meaning};
use crate::kaleidoscope::types::Ty;
use crate::kaleidoscope::{Options, library, number_value, strings, symbols};
use crate::source::{FileId, Span};
use crate::support::Id;

pub struct ModuleBuilder {
    options: Options,
    output: Output,
    /// `None` for a program without `try`.
    propagation: Option<Propagation>,
    /// The top-level items so far that have code, which are the statements of C's `main`.
    top_level: Option<Draft>,
    has_expression: bool,
    /// The latest global that needed no code.
    last_constant: Option<Span>,
}

impl ModuleBuilder {
    pub fn new(files: &[FileId], options: Options, propagation: Option<Propagation>) -> Self {
        let mut output = Output::new(files.to_vec(), propagation.is_some());
        output.runtime.has_checks = options.has_checks;
        Self {
            options,
            output,
            propagation,
            top_level: None,
            has_expression: false,
            last_constant: None,
        }
    }

    pub fn item(&mut self, checked: Checked) {
        let known = checked.declarations;
        for id in (self.output.functions.len()..known.table.len()).map(DeclarationId::new) {
            let raises = self.propagation.as_ref().map_or(super::Raises::Never, |it| it.raises(id));
            let callee = self.output.declare_function(known, id, String::new());
            self.output.functions.insert(id, Callee { id: callee, raises });
        }
        match (&checked.item.kind, checked.resolution.declared) {
            (ItemKind::Definition(..), _) => super::definition(checked, &mut self.output),
            (ItemKind::Expression(_), _) => {
                self.has_expression = true;
                self.run(checked);
            }
            (&ItemKind::Global(binding), Some(Declared::Global(id))) => {
                self.global(checked, binding, id)
            }
            _ => {}
        }
    }

    fn run(&mut self, checked: Checked) {
        let draft = self.top_level.get_or_insert_with(|| {
            // A loop that comes first needs a stop point before it, on some other line.
            let mut kinds = checked.item.tree.expressions.values().map(|expr| &expr.kind);
            let loops = kinds.any(|kind| matches!(kind, ExprKind::While { .. }));
            let start = self.last_constant.filter(|it| loops && it.file == checked.item.span.file);
            Draft::top_level(
                &mut self.output,
                "main".to_owned(),
                start.unwrap_or(checked.item.span),
            )
        });
        draft.run(checked, &mut self.output, !self.options.quiet_results);
    }

    /// A global that starts as zeros or as a literal needs no code, unless code before it could
    /// tell the difference.
    fn global(&mut self, checked: Checked, binding: VarBinding, id: VariableId) {
        let global = self.output.declare_global(checked.declarations, id, String::new());
        let contents = self.top_level.is_none().then(|| self.constant(checked, binding)).flatten();
        let needs_code = contents.is_none();
        let pieces = contents.flatten().map(|data| Piece { offset: 0, data });
        self.output.module.globals[global].contents = Some(pieces.into_iter().collect());
        if needs_code {
            self.run(checked);
        } else {
            self.last_constant = Some(binding.span);
        }
    }

    /// The inner result is `None` for zeros.
    fn constant(&mut self, checked: Checked, binding: VarBinding) -> Option<Option<Data>> {
        let Checked { sources, item, resolution, declarations } = checked;
        let ty = resolution.binding_types[binding.variable];
        let mut string = |text: &str| Data::Address {
            symbol: Symbol::Global(self.output.text(text)),
            addend: 0,
        };
        let Some(id) = binding.initialiser else {
            let is_static = declarations.types.open_lengths(ty) == 0;
            return is_static.then(|| (ty == Ty::String).then(|| string("")));
        };
        let whole = resolution.whole_literal(sources, &item.tree, id);
        let text = sources.text(item.tree[id].span);
        let bytes = match (ty, &item.tree[id].kind, resolution.meanings[id]) {
            (Ty::String, ExprKind::String, _) => {
                return Some(Some(string(&strings::scan(text).value)));
            }
            (Ty::Bool, _, Meaning::Truth(truth)) => vec![truth.into()],
            (Ty::Int, ..) => whole?.to_le_bytes().into(),
            (Ty::CInt, ..) => (whole? as i32).to_le_bytes().into(),
            (Ty::Double, ExprKind::Number, _) => number_value(text).to_le_bytes().into(),
            (Ty::Double, &ExprKind::Unary { operator, operand }, Meaning::None)
                if sources.text(operator) == "-"
                    && matches!(item.tree[operand].kind, ExprKind::Number) =>
            {
                (-number_value(sources.text(item.tree[operand].span))).to_le_bytes().into()
            }
            _ => return None,
        };
        Some(Some(Data::Bytes(bytes)))
    }

    /// The program's `def main()`, if nothing else would run.
    fn idle_main(&self, known: &Declarations) -> Option<DeclarationId> {
        known.find("main").filter(|&main| {
            let declaration = &known.table[main];
            !self.has_expression
                && declaration.definition.is_some()
                && declaration.known_signature().parameters.is_empty()
        })
    }

    /// The top-level expression `main()`, if the program needs it as its last item. A `main` that
    /// nothing calls or precedes can be C's instead, so that `break main` has one place to stop.
    pub fn closing_item(&self, known: &Declarations) -> Option<Item> {
        let main = &known.table[self.idle_main(known)?];
        let can_be_entry = self.top_level.is_none()
            && main.first_call.is_none()
            && main.known_signature().is_plain();
        main.definition.filter(|_| !can_be_entry).map(Item::call_of)
    }

    pub fn finish(mut self, known: &Declarations, diagnostics: &mut Vec<Diagnostic>) -> Module {
        let entry = self.entry_point(known);
        for routine in library::RUNTIME {
            if let Some(id) = known.find(routine.name())
                && known.table[id].definition.is_none()
                && library::routine(routine.name(), known.table[id].signature.as_ref()).is_some()
            {
                runtime::define(&mut self.output.module, self.output.functions[&id].id, routine);
            }
        }
        for id in known.table.ids() {
            diagnostics
                .extend(self.name_function(known, id, entry).filter(|_| self.options.exports));
        }
        for id in known.globals.ids() {
            diagnostics.extend(self.name_global(known, id).filter(|_| self.options.exports));
        }
        // An object that others link must need no more of libm with `-g` than without.
        let is_called =
            |name| known.find(name).is_some_and(|id| known.table[id].first_call.is_some());
        let offered =
            known.math_functions().filter(|&(name, _)| !self.options.exports || is_called(name));
        self.output.module.prompt_functions = offered.collect();
        self.output.module
    }

    /// Makes C's `main`, from the top-level expressions or else from the program's `def main()`.
    fn entry_point(&mut self, known: &Declarations) -> Option<FunctionId> {
        if let Some(main) = self.idle_main(known) {
            let id = self.output.functions[&main].id;
            self.make_entry_point(id);
            return Some(id);
        }
        let mut draft = self.top_level.take()?;
        if !self.has_expression {
            // In a library, the globals are set before whatever `main` there is.
            let function = &mut self.output.module.functions[draft.id];
            function.symbol = symbols::private(super::TOP_LEVEL_NAME);
            function.linkage = Linkage::Internal;
            function.behaviour.constructor = Some(LAST_PRIORITY);
            draft.finish(&mut self.output);
            return None;
        }
        let on_heap = known.globals.iter().filter(|(_, it)| known.types.open_lengths(it.ty) > 0);
        for (id, _) in on_heap {
            let pointer = Op::Load(Place::at(Operand::Global(self.output.globals[&id])));
            let address = draft.builder.value(Origin::Artificial, Scalar::Pointer, pointer);
            let release = self.output.helper(Helper::Release);
            draft.builder.call(Origin::Artificial, &mut self.output.module, release, &[address]);
        }
        if known.find("main").is_none() {
            self.output.module.functions[draft.id].name = "main".to_owned();
        }
        Some(draft.finish(&mut self.output))
    }

    fn make_entry_point(&mut self, main: FunctionId) {
        self.output.module.functions[main].signature.result = TypeId::INT;
        let mut body = self.output.module.functions[main].body.take();
        for block in body.iter_mut().flat_map(|body| body.blocks.values_mut()) {
            let Terminator::Return(Some(value)) = &mut block.terminator else { continue };
            let value = std::mem::replace(value, Operand::int(0));
            if !self.options.quiet_results {
                let op = self.output.report(value);
                block.operations.push(Operation { op, result: None, origin: Origin::Artificial });
            }
        }
        self.output.module.functions[main].body = body;
    }

    /// Gives a function its symbol, and warns if C cannot call it by its name.
    fn name_function(
        &mut self,
        known: &Declarations,
        id: DeclarationId,
        entry: Option<FunctionId>,
    ) -> Option<Diagnostic> {
        let id = self.output.functions[&id].id;
        let function = &mut self.output.module.functions[id];
        let name = &function.name;
        let spelt = symbols::spell_out(name);
        let is_ours = function.body.is_some() || name == "main" && entry.is_some();
        let is_reserved = is_ours
            && Some(id) != entry
            && (symbols::is_reserved(name) || self.output.runtime.needs(name));
        let is_taken = spelt != *name && known.find(&spelt).is_some();
        function.symbol = if is_reserved || is_taken { symbols::private(&spelt) } else { spelt };
        let span = function.span.filter(|_| is_reserved && name != "main")?;
        Some(renamed(
            span,
            name,
            &function.symbol,
            "the C library needs this name; choose another to call it from C",
        ))
    }

    fn name_global(&mut self, known: &Declarations, id: VariableId) -> Option<Diagnostic> {
        let declaration = &known.globals[id];
        let name = &declaration.name;
        let is_free = known.find(name).is_none()
            && !symbols::is_reserved_for_data(name)
            && !self.output.runtime.needs(name);
        let global = &mut self.output.module.globals[self.output.globals[&id]];
        global.symbol = if is_free { name.clone() } else { symbols::private_global(name) };
        let help = "a function or the C library has this name; choose another to use it from C";
        (!is_free).then(|| renamed(declaration.span, name, &global.symbol, help))
    }
}

fn renamed(span: Span, name: &str, symbol: &str, help: &str) -> Diagnostic {
    Diagnostic::warning("reserved-symbol", span, format!("`{name}` is exported as `{symbol}`"))
        .help(help)
}
