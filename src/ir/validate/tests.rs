//! Each test breaks one rule in a module that is otherwise sound.

use super::*;
use crate::source::{SourceFile, Sources};

const ANYWHERE: Origin = Origin::Artificial;
const NULL: Operand = Operand::Integer(Scalar::Pointer, 0);
const TRUE: Operand = Operand::Integer(Scalar::Bool, 1);

/// A module with `int f(void)`, which `fill` starts and `return 0` ends.
fn module_with(fill: impl FnOnce(&mut BodyBuilder)) -> Module {
    let file = Sources::default().add(SourceFile::new("a.c".into(), Vec::new()));
    let mut module = Module::new(Language::C, vec![file]);
    let mut builder = BodyBuilder::new(None, &module.types, Vec::new());
    fill(&mut builder);
    builder.terminate(ANYWHERE, Terminator::Return(Some(Operand::int(0))));
    let declaration = Function::declaration("f", Signature::fixed(Vec::new(), TypeId::INT));
    module.functions.push(Function { body: Some(builder.finish()), ..declaration });
    module
}

fn broken(module: &Module) -> Option<Rule> {
    validate(module, NonZeroUsize::MIN).err().map(|invalid| invalid.rule)
}

fn is_malformed(fill: impl FnOnce(&mut BodyBuilder)) -> bool {
    matches!(broken(&module_with(fill)), Some(Rule::Malformed(_)))
}

fn global(linkage: Linkage, offsets: &[u64]) -> Global {
    let pieces = offsets.iter().map(|&offset| Piece { offset, data: Data::Bytes(vec![1, 2]) });
    Global {
        symbol: "g".to_owned(),
        ty: TypeId::INT,
        linkage,
        placement: Placement::default(),
        read_only: false,
        is_thread_local: false,
        variable: None,
        contents: Some(pieces.collect()),
    }
}

#[test]
fn a_definition_must_dominate_its_uses() {
    let with_bypass = |has_bypass| {
        module_with(|builder| {
            let [then, join] = [builder.new_block(), builder.new_block()];
            let otherwise = if has_bypass { join } else { then };
            builder.terminate(ANYWHERE, Terminator::Branch { condition: TRUE, then, otherwise });
            builder.start(then);
            let value = builder.value(ANYWHERE, Scalar::I32, Op::Load(Place::at(NULL)));
            builder.start(join);
            builder.store(ANYWHERE, Place::at(NULL), value);
        })
    };
    assert_eq!(broken(&with_bypass(false)), None);
    assert_eq!(broken(&with_bypass(true)), Some(Rule::Temp(Temp::new(0))));
}

#[test]
fn operands_must_have_the_types_that_their_operation_takes() {
    let add = |right| Op::Binary(BinaryOp::Add, Signedness::Signed, Operand::int(1), right);
    let gives_int = |op| |builder: &mut BodyBuilder| _ = builder.value(ANYWHERE, Scalar::I32, op);
    assert!(!is_malformed(gives_int(add(Operand::int(2)))));
    assert!(is_malformed(gives_int(add(Operand::double(2.0)))));
    assert!(is_malformed(gives_int(add(Operand::Float(Scalar::I32, 2.0)))));
    assert!(!is_malformed(gives_int(Op::Intrinsic(
        Intrinsic::CountOnes,
        [Operand::int(1)].into()
    ))));
    assert!(is_malformed(gives_int(Op::Intrinsic(Intrinsic::CountOnes, [NULL].into()))));
    assert!(is_malformed(gives_int(Op::uniform_call(FunctionId::new(0), TypeId::INT, [NULL]))));
    assert!(is_malformed(gives_int(Op::NextArgument { list: NULL, ty: TypeId::DOUBLE, to: None })));
}

#[test]
fn a_store_releases_and_does_not_acquire() {
    let store = |ordering| {
        let place = Place::Memory(NULL, Access { ordering: Some(ordering), ..Access::PLAIN });
        is_malformed(|builder| builder.store(ANYWHERE, place, Operand::int(1)))
    };
    assert_eq!([Ordering::Release, Ordering::Acquire].map(store), [false, true]);
}

#[test]
fn jumps_have_distinct_cases_and_only_landings_as_computed_targets() {
    let jump = |terminator: &dyn Fn(BlockId) -> Terminator| {
        is_malformed(|builder| {
            let next = builder.new_block();
            builder.terminate(ANYWHERE, terminator(next));
            builder.start(next);
        })
    };
    let switch = |second, next| Terminator::Switch {
        value: Operand::int(0),
        cases: [(1, next), (second, next)].into(),
        default: next,
    };
    assert!(!jump(&|next| switch(2, next)));
    assert!(jump(&|next| switch(1 + (1 << 32), next)));
    assert!(jump(&|next| Terminator::ComputedGoto { address: NULL, targets: [next].into() }));
    assert!(jump(&|_| Terminator::Return(None)));
    let looping =
        module_with(|builder| builder.terminate(ANYWHERE, Terminator::Goto(BlockId::ENTRY)));
    assert_eq!(broken(&looping), Some(Rule::Entry));
}

#[test]
fn a_local_has_a_size() {
    let module = module_with(|builder| _ = builder.new_local(TypeId::VOID, None));
    assert_eq!(broken(&module), Some(Rule::Local(LocalId::new(0))));
}

#[test]
fn globals_and_aliases_keep_their_rules() {
    let with = |global| {
        let mut module = module_with(|_| {});
        module.globals.push(global);
        module
    };
    assert_eq!(broken(&with(global(Linkage::External, &[0, 2]))), None);
    assert_eq!(broken(&with(global(Linkage::External, &[0, 1]))), Some(Rule::Contents));
    assert_eq!(broken(&with(global(Linkage::Common, &[0]))), Some(Rule::Linkage));
    let namesake = Global { symbol: "f".to_owned(), ..global(Linkage::External, &[]) };
    assert_eq!(broken(&with(namesake)), Some(Rule::DefinedTwice));

    // The alias takes the symbol of the declaration that it points at, and so leads to itself.
    let mut circular = with(Global { contents: None, ..global(Linkage::External, &[]) });
    let target = Symbol::Global(GlobalId::new(0));
    circular.aliases.push(Alias {
        symbol: "g".to_owned(),
        target,
        linkage: Linkage::External,
        visibility: Visibility::Default,
    });
    assert_eq!(broken(&circular), Some(Rule::Alias));
}
