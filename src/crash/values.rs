//! Writes an argument's value in a few words.

use gimli::{AttributeValue, Reader as _, constants as dw};
use rustc_apfloat::{Float, ieee};

use super::calls::{self, Entry, MAX_REFERENCES, Unit};
use super::expression::Evaluator;
use super::{Machine, Process};

/// Of a longer string, so many bytes are shown.
const LONGEST_STRING: usize = 40;

/// `None` if it is not to be had at `address`.
pub fn of(unit: Unit, parameter: &Entry, evaluator: Evaluator, address: u64) -> Option<String> {
    let ty = type_of(unit, parameter)?;
    let size = match ty.tag() {
        dw::DW_TAG_pointer_type => 8,
        dw::DW_TAG_base_type | dw::DW_TAG_enumeration_type => number(&ty, dw::DW_AT_byte_size)?,
        _ => return Some("...".to_owned()),
    };
    let size = usize::try_from(size).ok().filter(|size| (1..=32).contains(size))?;
    let bytes = match parameter.attr_value(dw::DW_AT_const_value) {
        Some(AttributeValue::Block(bytes)) => bytes.to_slice().ok()?.into_owned(),
        Some(value) => constant(value)?.to_le_bytes().get(..size)?.to_vec(),
        None => {
            evaluator.bytes(calls::location(unit, parameter, dw::DW_AT_location, address)?, size)?
        }
    };
    let bits = Bits::new(&bytes);
    Some(match ty.tag() {
        dw::DW_TAG_pointer_type => pointer(unit, &ty, bits.unsigned as u64, evaluator.process),
        dw::DW_TAG_enumeration_type => enumerator(unit, &ty, bits),
        _ => {
            let is_long = calls::name(unit, &ty).is_some_and(|name| name == "long double");
            scalar(&ty, bits, is_long && evaluator.process.machine == Machine::X86_64)
        }
    })
}

/// Without typedefs and qualifiers.
fn type_of(unit: Unit, entry: &Entry) -> Option<Entry> {
    let next =
        |entry: &Entry| calls::referred(unit, calls::attribute(unit, entry, dw::DW_AT_type)?);
    let wrappers = [
        dw::DW_TAG_typedef,
        dw::DW_TAG_const_type,
        dw::DW_TAG_volatile_type,
        dw::DW_TAG_restrict_type,
        dw::DW_TAG_atomic_type,
    ];
    std::iter::successors(next(entry), next)
        .take(MAX_REFERENCES)
        .find(|it| !wrappers.contains(&it.tag()))
}

fn number(entry: &Entry, name: gimli::DwAt) -> Option<u64> {
    entry.attr_value(name)?.udata_value()
}

fn constant(value: AttributeValue<super::image::Reader>) -> Option<i128> {
    value.udata_value().map(i128::from).or(value.sdata_value().map(i128::from))
}

fn encoding(ty: &Entry) -> Option<gimli::DwAte> {
    let AttributeValue::Encoding(encoding) = ty.attr_value(dw::DW_AT_encoding)? else {
        return None;
    };
    Some(encoding)
}

#[derive(Clone, Copy)]
struct Bits {
    size: usize,
    unsigned: u128,
    signed: i128,
}

impl Bits {
    fn new(bytes: &[u8]) -> Self {
        let size = bytes.len();
        let unsigned = bytes.iter().take(16).rfold(0, |high, &byte| high << 8 | u128::from(byte));
        let spare = 128 - 8 * size.clamp(1, 16);
        Self { size, unsigned, signed: ((unsigned << spare) as i128) >> spare }
    }
}

fn scalar(ty: &Entry, bits: Bits, is_x87: bool) -> String {
    let Bits { size, unsigned, signed } = bits;
    match (encoding(ty), size) {
        (Some(dw::DW_ATE_boolean), _) => (unsigned != 0).to_string(),
        (Some(dw::DW_ATE_float), 4) => {
            without_zero_fraction(format!("{:?}", f32::from_bits(unsigned as u32)))
        }
        (Some(dw::DW_ATE_float), 8) => {
            without_zero_fraction(format!("{:?}", f64::from_bits(unsigned as u64)))
        }
        (Some(dw::DW_ATE_float), 16) if is_x87 => {
            ieee::X87DoubleExtended::from_bits(unsigned & ((1 << 80) - 1)).to_string()
        }
        (Some(dw::DW_ATE_float), 16) => ieee::Quad::from_bits(unsigned).to_string(),
        (Some(dw::DW_ATE_signed_char | dw::DW_ATE_unsigned_char), 1)
            if (32..127).contains(&unsigned) =>
        {
            format!("{:?}", unsigned as u8 as char)
        }
        (Some(dw::DW_ATE_signed | dw::DW_ATE_signed_char), _) => signed.to_string(),
        (Some(dw::DW_ATE_unsigned | dw::DW_ATE_unsigned_char), _) => unsigned.to_string(),
        _ => "...".to_owned(),
    }
}

fn without_zero_fraction(number: String) -> String {
    number.strip_suffix(".0").map_or_else(|| number.clone(), str::to_owned)
}

fn enumerator(unit: Unit, ty: &Entry, bits: Bits) -> String {
    let is_it = |entry: &Entry| {
        let value = entry.attr_value(dw::DW_AT_const_value).and_then(constant);
        value.is_some_and(|value| value == bits.signed || value as u128 == bits.unsigned)
    };
    let found = calls::children(unit, ty.offset()).into_iter().find(is_it);
    found.and_then(|it| calls::name(unit, &it)).unwrap_or_else(|| bits.signed.to_string())
}

fn pointer(unit: Unit, ty: &Entry, address: u64, process: &Process) -> String {
    if address == 0 {
        return "NULL".to_owned();
    }
    let is_text =
        type_of(unit, ty).and_then(|it| calls::name(unit, &it)).is_some_and(|it| it == "char");
    if !is_text || process.byte(address).is_none() {
        return format!("{address:#x}");
    }
    let bytes = (address..).map_while(|at| process.byte(at).filter(|&byte| byte != 0));
    let bytes: Vec<_> = bytes.take(LONGEST_STRING + 1).collect();
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_STRING)]);
    format!("{shown:?}{}", if bytes.len() > LONGEST_STRING { "..." } else { "" })
}
