//! Bodies: their scopes, locals, blocks and operations.

use super::*;

/// The column at which origins start, unless the operation is longer.
const ORIGIN_COLUMN: usize = 48;

impl Printer<'_> {
    pub fn body(&mut self, function: FunctionId, body: &Body) -> fmt::Result {
        writeln!(self.text, " {{")?;
        for (id, scope) in body.scopes.iter() {
            if let Some(parent) = scope.parent {
                writeln!(self.text, "  scope{} in scope{}", id.index(), parent.index())?;
            }
        }
        for (id, local) in body.locals.iter() {
            let ty = self.ty(local.ty);
            let variable = local
                .variable
                .as_ref()
                .map(|it| format!(" is {} in scope{}", name(&it.name), it.scope.index()));
            writeln!(
                self.text,
                "  local{}: {ty}{}{}",
                id.index(),
                alignment(local.align),
                variable.unwrap_or_default()
            )?;
        }
        for label in &body.labels {
            writeln!(
                self.text,
                "  label {} is {} in scope{}",
                name(&label.name),
                block(label.block),
                label.scope.index()
            )?;
        }
        let mut code = Code { printer: self, function, above: None };
        for (id, contents) in body.blocks.iter() {
            writeln!(code.printer.text, "{}:", block(id))?;
            code.above = None;
            for operation in &contents.operations {
                let result = operation
                    .result
                    .map(|temp| format!("%{}: {} = ", temp.index(), word(body.temps[temp])));
                let text = result.unwrap_or_default() + &code.op(&operation.op, body);
                code.line(&text, operation.origin)?;
            }
            code.line(&code.terminator(&contents.terminator), contents.terminator_origin)?;
        }
        writeln!(self.text, "}}")
    }
}

struct Code<'p, 'a> {
    printer: &'p mut Printer<'a>,
    function: FunctionId,
    /// The origin of the line above.
    above: Option<String>,
}

impl Code<'_, '_> {
    fn line(&mut self, text: &str, origin: Origin) -> fmt::Result {
        let origin = match origin {
            Origin::Source { span, scope } => {
                let at = self.printer.sources.position(span);
                let is_elsewhere = self.printer.module.files[..] != [span.file];
                let file =
                    if is_elsewhere { self.printer.path(span.file) + ":" } else { String::new() };
                format!("{file}{}:{} scope{}", at.line, at.column, scope.index())
            }
            Origin::Prologue | Origin::Artificial => word(origin),
        };
        if self.above.as_ref() == Some(&origin) {
            return writeln!(self.printer.text, "  {text}");
        }
        writeln!(self.printer.text, "  {text:ORIGIN_COLUMN$} ; {}", self.above.insert(origin))
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Temp(temp) => format!("%{}", temp.index()),
            Operand::Integer(scalar, value) => format!("{} {value}", word(scalar)),
            Operand::Float(scalar, value) => format!("{} {value:?}", word(scalar)),
            Operand::Global(id) => self.printer.symbol(Symbol::Global(id)),
            Operand::Function(id) => self.printer.symbol(Symbol::Function(id)),
            Operand::Landing(id) => self.printer.symbol(Symbol::Landing(self.function, id)),
        }
    }

    fn list(&self, operands: &[Operand]) -> String {
        operands.iter().map(|&operand| self.operand(operand)).collect::<Vec<_>>().join(", ")
    }

    fn place(&self, place: Place) -> String {
        match place {
            Place::Local(local) => format!("local{}", local.index()),
            Place::Memory(address, Access { is_unaligned, is_volatile, ordering }) => {
                let ordering = ordering.map(word);
                let words = words([
                    is_unaligned.then_some("unaligned"),
                    is_volatile.then_some("volatile"),
                    ordering.as_deref(),
                ]);
                format!("[{}{words}]", self.operand(address))
            }
        }
    }

    fn destination(&self, address: Option<Operand>) -> String {
        address.map(|address| format!(" into [{}]", self.operand(address))).unwrap_or_default()
    }

    fn op(&mut self, op: &Op, body: &Body) -> String {
        // The sign means nothing to a float.
        let sign = |signedness, operand: Operand| {
            if operand.scalar(&body.temps).is_float() {
                String::new()
            } else {
                format!(" {}", word(signedness))
            }
        };
        let extent = |Layout { size, align }| format!("size {size} align {align}");
        match *op {
            Op::Stop => "stop".to_owned(),
            Op::Unset(local) => format!("unset local{}", local.index()),
            Op::Load(place) => format!("load {}", self.place(place)),
            Op::Store(place, value) => {
                format!("store {}, {}", self.place(place), self.operand(value))
            }
            Op::AddressOf(local) => format!("address local{}", local.index()),
            Op::ThreadAddress(global) => {
                format!("thread_address {}", self.operand(Operand::Global(global)))
            }
            Op::Constant([low, high]) => format!("constant {high:#x}_{low:016x}"),
            Op::Offset { base, index, stride } => {
                format!("offset {} * {stride}", self.list(&[base, index]))
            }
            Op::Binary(operator, signedness, left, right) => format!(
                "{}{} {}",
                word(operator),
                sign(signedness, left),
                self.list(&[left, right])
            ),
            Op::Negate(value) => format!("negate {}", self.operand(value)),
            Op::Compare(predicate, signedness, left, right) => format!(
                "{}{} {}",
                word(predicate),
                sign(signedness, left),
                self.list(&[left, right])
            ),
            Op::Convert(signedness, value) => {
                format!("convert {} {}", word(signedness), self.operand(value))
            }
            Op::Call(ref call) => self.call(call),
            Op::Intrinsic(which, ref operands) => {
                format!("{}({})", intrinsic(which), self.list(operands))
            }
            Op::NextArgument { list, ty, to } => {
                let ty = self.printer.ty(ty);
                format!("next_argument {} as {ty}{}", self.operand(list), self.destination(to))
            }
            Op::Assembly(ref assembly) => self.assembly(assembly),
            Op::Copy { to, from, ref layout, is_volatile } => {
                let words = words([is_volatile.then_some("volatile")]);
                format!(
                    "copy{words} [{}], [{}] {}",
                    self.operand(to),
                    self.operand(from),
                    extent(**layout)
                )
            }
            Op::Zero { to, layout } => format!("zero [{}] {}", self.operand(to), extent(layout)),
        }
    }

    fn typed(&mut self, value: Operand, ty: TypeId) -> String {
        format!("{} as {}", self.operand(value), self.printer.ty(ty))
    }

    fn call(&mut self, call: &Call) -> String {
        let mut arguments: Vec<_> =
            call.arguments.iter().map(|it| self.typed(it.value, it.ty)).collect();
        if let Some(named) = call.named {
            arguments.insert(named, "...".to_owned());
        }
        let result = self.printer.ty(call.result);
        format!(
            "call {}({}) -> {result}{}",
            self.operand(call.callee),
            arguments.join(", "),
            self.destination(call.result_address)
        )
    }

    fn assembly(&mut self, assembly: &Assembly) -> String {
        let spell = |part: &TemplatePart| match *part {
            TemplatePart::Text(ref text) => text.replace('%', "%%"),
            TemplatePart::Operand { index, modifier } => {
                format!("%{}{index}", String::from_iter(modifier))
            }
            TemplatePart::Unique => "%=".to_owned(),
        };
        let template: String = assembly.template.iter().map(spell).collect();
        let mut text =
            format!("assembly{} {template:?}", words([assembly.is_volatile.then_some("volatile")]));
        for operand in assembly.outputs.iter().chain(&assembly.inputs) {
            text +=
                &format!(", {:?}({})", operand.constraint, self.typed(operand.value, operand.ty));
        }
        text.extend(
            assembly.clobbers.iter().map(|clobber| format!(", clobbers {}", name(clobber))),
        );
        text
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        match *terminator {
            Terminator::Goto(target) => format!("goto {}", block(target)),
            Terminator::Branch { condition, then, otherwise } => format!(
                "if {} then {} else {}",
                self.operand(condition),
                block(then),
                block(otherwise)
            ),
            Terminator::Switch { value, ref cases, default } => {
                let cases: String = cases
                    .iter()
                    .map(|&(case, target)| format!("{case}: {}, ", block(target)))
                    .collect();
                format!("switch {} [{cases}else {}]", self.operand(value), block(default))
            }
            Terminator::ComputedGoto { address, ref targets } => {
                let targets: Vec<_> = targets.iter().copied().map(block).collect();
                format!("goto {} [{}]", self.operand(address), targets.join(", "))
            }
            Terminator::Return(Some(value)) => format!("return {}", self.operand(value)),
            Terminator::Return(None) => "return".to_owned(),
            Terminator::Unreachable => "unreachable".to_owned(),
        }
    }
}

fn block(id: BlockId) -> String {
    format!("block{}", id.index())
}

fn intrinsic(intrinsic: Intrinsic) -> String {
    match intrinsic {
        Intrinsic::Overflows(operator, signedness) => {
            format!("overflows.{}.{}", word(operator), word(signedness))
        }
        Intrinsic::ObjectSize { is_minimum } => {
            format!("object_size.{}", if is_minimum { "minimum" } else { "maximum" })
        }
        Intrinsic::Prefetch { is_write, locality } => {
            format!("prefetch.{}.{locality}", if is_write { "write" } else { "read" })
        }
        Intrinsic::Index { allows_end } => format!("index{}", if allows_end { ".end" } else { "" }),
        Intrinsic::FrameAddress(up) => format!("frame_address.{up}"),
        Intrinsic::ReturnAddress(up) => format!("return_address.{up}"),
        Intrinsic::Allocate { align } => format!("allocate.{align}"),
        Intrinsic::AtomicUpdate(operator, ordering) => {
            format!("atomic_{}.{}", word(operator), word(ordering))
        }
        Intrinsic::CompareExchange { success, failure } => {
            format!("compare_exchange.{}.{}", word(success), word(failure))
        }
        Intrinsic::Fence { ordering, is_for_signals } => {
            format!("{}_fence.{}", if is_for_signals { "signal" } else { "thread" }, word(ordering))
        }
        _ => word(intrinsic),
    }
}
