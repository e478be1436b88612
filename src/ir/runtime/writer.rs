//! Writes the runtime's functions into a module, each when it is first needed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ErrorWord;
use crate::ir::*;
use crate::support::Id;

/// What one module has been given of the runtime.
#[derive(Default)]
pub struct Runtime {
    /// The code runs in a REPL, which has one thread and outlives the program's failures.
    pub is_in_session: bool,
    /// The program is linked with the runtime of `--check`.
    pub has_checks: bool,
    /// By symbol, its own and the C library's.
    functions: FxHashMap<String, FunctionId>,
    globals: FxHashMap<&'static str, GlobalId>,
    texts: FxHashMap<String, GlobalId>,
    needed_symbols: FxHashSet<&'static str>,
}

pub fn integer(value: i64) -> Operand {
    Operand::Integer(Scalar::I64, value)
}

impl Runtime {
    /// Whether the runtime relies on the C library's `symbol`, so that no other may take its place.
    pub fn needs(&self, symbol: &str) -> bool {
        self.needed_symbols.contains(symbol)
    }

    /// Notes symbols that the code generator may call on its own.
    pub fn reserve(&mut self, symbols: &[&'static str]) {
        self.needed_symbols.extend(symbols);
    }

    /// A pointer to `text`, with a zero after it.
    pub fn text(&mut self, module: &mut Module, text: &str) -> GlobalId {
        if let Some(&known) = self.texts.get(text) {
            return known;
        }
        let element = module.types.intern(Type::Integer(Width::Char, Signedness::Unsigned));
        let ty = module.types.intern(Type::Array { element, length: Some(text.len() as u64 + 1) });
        let id = module.globals.push(Global {
            linkage: Linkage::Internal,
            read_only: true,
            contents: Some(vec![Piece { offset: 0, data: Data::Bytes(text.into()) }]),
            ..Global::declaration(format!("kaleidoc.text.{}", module.globals.len()), ty)
        });
        self.texts.insert(text.to_owned(), id);
        id
    }

    /// The global `symbol`, which `make` describes when it is first needed.
    pub(super) fn global(
        &mut self,
        module: &mut Module,
        symbol: &'static str,
        make: impl FnOnce(&mut Types) -> Global,
    ) -> GlobalId {
        *self.globals.entry(symbol).or_insert_with(|| module.globals.push(make(&mut module.types)))
    }

    /// The C library's `stdout` or `stderr`: a variable that points at the stream.
    pub fn stream(&mut self, module: &mut Module, name: &'static str) -> Operand {
        let declare =
            |types: &mut Types| Global::declaration(name.into(), types.holder(Scalar::Pointer));
        Operand::Global(self.global(module, name, declare))
    }

    /// The runtime's own function `name`. If the module lacks it, `body` writes it and gives what it
    /// returns. A debugger knows it as `kaleidoc_NAME`.
    pub fn function(
        &mut self,
        module: &mut Module,
        name: &str,
        parameters: &[Scalar],
        result: Option<Scalar>,
        body: impl FnOnce(&mut Writer) -> Option<Operand>,
    ) -> FunctionId {
        let symbol = format!("kaleidoc.{name}");
        if let Some(&known) = self.functions.get(&symbol) {
            return known;
        }
        let signature = signature(&mut module.types, parameters, result);
        let id = module.functions.push(Function {
            symbol: symbol.clone(),
            linkage: Linkage::Internal,
            behaviour: Behaviour { inlining: Inlining::Never, ..Behaviour::default() },
            ..Function::declaration(&format!("kaleidoc_{name}"), signature)
        });
        self.functions.insert(symbol, id);
        self.write(module, id, body);
        id
    }

    pub(super) fn write(
        &mut self,
        module: &mut Module,
        function: FunctionId,
        body: impl FnOnce(&mut Writer) -> Option<Operand>,
    ) {
        let parameters = module.functions[function].signature.parameters.iter();
        let parameters = parameters.map(|&ty| Local { ty, variable: None, align: None }.into());
        let builder = BodyBuilder::new(None, &module.types, parameters.collect());
        let mut writer = Writer { runtime: self, module, builder };
        let result = body(&mut writer);
        writer.leave(result);
        module.functions[function].body = Some(writer.builder.finish());
    }
}

fn signature(types: &mut Types, parameters: &[Scalar], result: Option<Scalar>) -> Signature {
    let result = result.map_or(TypeId::VOID, |scalar| types.holder(scalar));
    Signature::fixed(parameters.iter().map(|&scalar| types.holder(scalar)).collect(), result)
}

/// Builds a function that has no source.
pub struct Writer<'a> {
    pub runtime: &'a mut Runtime,
    pub module: &'a mut Module,
    builder: BodyBuilder,
}

impl Writer<'_> {
    pub fn argument(&self, index: usize) -> Operand {
        Operand::Temp(Temp::new(index))
    }

    pub fn arguments<const COUNT: usize>(&self) -> [Operand; COUNT] {
        std::array::from_fn(|index| self.argument(index))
    }

    pub fn value(&mut self, scalar: Scalar, op: Op) -> Operand {
        self.builder.value(Origin::Artificial, scalar, op)
    }

    /// Integers wrap.
    pub fn binary(&mut self, operator: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.value(
            self.builder.scalar(left),
            Op::Binary(operator, Signedness::Unsigned, left, right),
        )
    }

    /// Integers are signed.
    pub fn compare(&mut self, left: Operand, predicate: Predicate, right: Operand) -> Operand {
        self.value(Scalar::Bool, Op::Compare(predicate, Signedness::Signed, left, right))
    }

    pub fn convert(&mut self, value: Operand, to: Scalar) -> Operand {
        self.value(to, Op::Convert(Signedness::Signed, value))
    }

    pub fn offset(&mut self, base: Operand, bytes: Operand) -> Operand {
        self.value(Scalar::Pointer, Op::Offset { base, index: bytes, stride: 1 })
    }

    pub fn load(&mut self, scalar: Scalar, place: Place) -> Operand {
        self.value(scalar, Op::Load(place))
    }

    pub fn store(&mut self, place: Place, value: Operand) {
        self.builder.store(Origin::Artificial, place, value);
    }

    /// A new local that holds `initial`.
    pub fn variable(&mut self, initial: Operand) -> Place {
        let ty = self.module.types.holder(self.builder.scalar(initial));
        let place = Place::Local(self.builder.new_local(ty, None));
        self.store(place, initial);
        place
    }

    /// A pointer to `size` bytes of the frame.
    pub fn buffer(&mut self, size: u64) -> Operand {
        let element = self.module.types.holder(Scalar::I8);
        let ty = self.module.types.intern(Type::Array { element, length: Some(size) });
        let local = self.builder.new_local(ty, None);
        self.value(Scalar::Pointer, Op::AddressOf(local))
    }

    pub fn text(&mut self, text: &str) -> Operand {
        Operand::Global(self.runtime.text(self.module, text))
    }

    pub fn when(&mut self, condition: Operand, body: impl FnOnce(&mut Self)) {
        let [then, otherwise] = std::array::from_fn(|_| self.builder.new_block());
        self.builder
            .terminate(Origin::Artificial, Terminator::Branch { condition, then, otherwise });
        self.builder.start(then);
        body(self);
        self.builder.start(otherwise);
    }

    /// Runs `body` for as long as what `test` gives is true.
    pub fn repeat(
        &mut self,
        test: impl FnOnce(&mut Self) -> Operand,
        body: impl FnOnce(&mut Self),
    ) {
        let round = self.builder.new_block();
        self.builder.start(round);
        let condition = test(self);
        self.when(condition, |this| {
            body(this);
            this.builder.terminate(Origin::Artificial, Terminator::Goto(round));
        });
    }

    pub fn leave(&mut self, result: Option<Operand>) {
        self.builder.terminate(Origin::Artificial, Terminator::Return(result));
    }

    /// Gives the result, unless the function has none.
    pub fn call(&mut self, function: FunctionId, arguments: &[Operand]) -> Option<Operand> {
        self.builder.call(Origin::Artificial, self.module, function, arguments)
    }

    /// Calls a function of the C library that takes just these arguments.
    pub fn libc(
        &mut self,
        name: &'static str,
        result: Option<Scalar>,
        arguments: &[Operand],
    ) -> Option<Operand> {
        let function = self.import(name, result, arguments);
        self.call(function, arguments)
    }

    /// The same, for one that gives a value.
    pub fn ask(&mut self, name: &'static str, result: Scalar, arguments: &[Operand]) -> Operand {
        self.libc(name, Some(result), arguments).expect("it is declared with a result")
    }

    /// It gets a declaration of its own, since the program's may have any signature.
    fn import(
        &mut self,
        name: &'static str,
        result: Option<Scalar>,
        named: &[Operand],
    ) -> FunctionId {
        self.runtime.needed_symbols.insert(name);
        let parameters: Vec<_> = named.iter().map(|&it| self.builder.scalar(it)).collect();
        *self.runtime.functions.entry(name.to_owned()).or_insert_with(|| {
            let signature = signature(&mut self.module.types, &parameters, result);
            self.module.functions.push(Function::declaration(name, signature))
        })
    }

    /// Calls one of `printf`'s family, whose arguments before the format are `first`.
    pub fn format(
        &mut self,
        name: &'static str,
        first: &[Operand],
        format: Operand,
        values: &[Operand],
    ) -> Operand {
        let named = [first, &[format]].concat();
        let function = self.import(name, Some(Scalar::I32), &named);
        self.module.functions[function].signature.variadic = true;
        self.call(function, &[&named, values].concat()).expect("it is declared with a result")
    }

    pub fn printf(&mut self, format: &str, value: Operand) -> Operand {
        let format = self.text(format);
        self.format("printf", &[], format, &[value])
    }

    pub fn fprintf(&mut self, stream: Operand, format: &str, values: &[Operand]) {
        let format = self.text(format);
        self.format("fprintf", &[stream], format, values);
    }

    pub(super) fn error_word(&mut self, word: ErrorWord) -> Place {
        let state = self.runtime.error_state(self.module);
        word.place(self.module, state, &mut self.builder)
    }

    pub fn stream(&mut self, name: &'static str) -> Operand {
        let variable = self.runtime.stream(self.module, name);
        self.load(Scalar::Pointer, Place::at(variable))
    }

    /// Standard error. Flushing the output first keeps the two in order when they share a pipe.
    pub fn error_stream(&mut self) -> Operand {
        let stdout = self.stream("stdout");
        self.libc("fflush", Some(Scalar::I32), &[stdout]);
        self.stream("stderr")
    }
}
