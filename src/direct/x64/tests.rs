//! The instructions that we encode ourselves. The expected bytes are those that GNU as gives.

use super::*;
use crate::ir::{GlobalId, Scalar};
use crate::support::Id;

fn assembled(write: impl FnOnce(&mut Assembler)) -> Assembled {
    let mut assembler = Assembler::default();
    write(&mut assembler);
    assembler.finish()
}

#[test]
fn a_jump_is_short_only_if_it_goes_a_little_way_back() {
    let code = assembled(|it| {
        let start = it.here();
        let end = it.new_label();
        it.jump_if(Condition::LESS, end);
        it.jump_if(Condition::LESS.opposite(), start);
        it.jump(start);
        it.bind(end);
    });
    assert_eq!(code.bytes, [0x0f, 0x8c, 4, 0, 0, 0, 0x7d, 0xf8, 0xeb, 0xf6]);
}

#[test]
fn a_condition_and_an_x87_opcode_replace_the_right_byte() {
    assert_eq!(assembled(|it| it.set_if(Condition::ABOVE, RSI)).bytes, [0x40, 0x0f, 0x97, 0xc6]);
    assert_eq!(assembled(|it| it.x87(X87Memory::pop(Scalar::F80), -16)).bytes, [0xdb, 0x7d, 0xf0]);
}

#[test]
fn a_reference_allows_for_the_constant_that_follows_it() {
    let global = Memory::symbol(Symbol::Global(GlobalId::new(0)), Route::Direct);
    let code = assembled(|it| it.store_constant(Size::Long, global.plus(100), 7));
    assert_eq!(code.bytes, [0xc7, 0x05, 0, 0, 0, 0, 7, 0, 0, 0]);
    assert_eq!((code.references[0].offset, code.references[0].addend), (2, 92));
}
